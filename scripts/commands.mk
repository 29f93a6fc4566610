# Commands that install what they lack, build for themselves, and run on a
# throwaway server.  CONTRIBUTING.md describes them.

PYTHON3 ?= $(firstword $(wildcard /usr/bin/python3) python3)
PRODUCTS ?= 100000
FUZZ_SECONDS ?= 60
FUZZ_SEED ?= 1

.PHONY: test sanitize fuzz lint demo psql bench dist deb

# Debian's node-* packages install only beside its own nodejs, so these come from npm.
examples/node_modules: examples/package-lock.json
	@scripts/install_packages test
	@npm ci --silent --no-audit --ignore-scripts --prefix examples || \
		echo 'npm failed, so the example for Node.js cannot be tested.' >&2

test: examples/node_modules
	@scripts/install_packages test
	@scripts/run_tests $(TESTS)

sanitize:
	@scripts/install_packages test
	@SKU_STORE_SANITIZE=1 scripts/run_tests $(TESTS)

fuzz:
	@scripts/install_packages fuzz
	@scripts/with_server $(PYTHON3) -B test/fuzz/fuzz.py \
		--seconds $(FUZZ_SECONDS) --seed $(FUZZ_SEED) $(FUZZ)

lint: examples/node_modules
	@scripts/install_packages lint
	@scripts/lint $(LINTERS)

demo psql:
	@scripts/install_packages demo
	@scripts/with_server $(PYTHON3) -B scripts/demo.py --products $(PRODUCTS) \
		$(if $(FILE),--file "$$FILE") $(if $(OPTIONS),--options "$$OPTIONS") \
		$(if $(filter psql,$@),--prompt)

bench:
	@scripts/install_packages bench
	@mkdir -p build/bench
	@cc -O2 -Wall -Wextra $(COPT) -pthread -o build/bench/driver test/bench/*.c \
		$$(pkg-config --cflags --libs libpq libmongoc-1.0)
	@PYTHONPATH=scripts $(PYTHON3) -B test/bench/bench.py --products $(PRODUCTS) \
		$(if $(MONGOD),--mongod $(MONGOD)) \
		$(if $(MEILISEARCH),--meilisearch $(MEILISEARCH)) $(BENCH)

dist:
	@scripts/install_packages dist
	@scripts/package zip $(EXTVERSION)

deb:
	@scripts/install_packages deb
	@scripts/package deb $(EXTVERSION)
