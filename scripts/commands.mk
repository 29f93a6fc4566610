# Commands that build for themselves and run on a throwaway server.

.PHONY: test

test:
	@scripts/run_tests $(TESTS)
