EXTENSION = sku_store
VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" sku_store.control)

MODULE_big = sku_store
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*.c src/*/*.c)))
DATA_built = sku_store--$(VERSION).sql
PG_CPPFLAGS = -Isrc -MMD

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --encoding=UTF8

EXTRA_CLEAN = $(OBJS:.o=.d)

# The JIT has nothing to gain from inlining us, and bitcode would need clang.
override with_llvm = no

PG_CONFIG ?= pg_config
include $(shell $(PG_CONFIG) --pgxs)

# PostgreSQL 15 exports every symbol, so keep our calls within this library.
ifeq ($(PORTNAME),linux)
SHLIB_LINK += -Wl,-Bsymbolic
endif

$(DATA_built): $(sort $(wildcard sql/install/*.sql))
	cat $^ > $@

-include $(OBJS:.o=.d)
