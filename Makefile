EXTENSION = sku_store
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" sku_store.control)
LAST_RELEASE = 1.1

MODULE_big = sku_store
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c)))
INSTALL_SQL = $(sort $(wildcard sql/install/*.sql))
CREATE_SQL = sku_store--$(EXTVERSION).sql
UPGRADE_SQL = sku_store--$(LAST_RELEASE)--$(EXTVERSION).sql
DATA = $(wildcard sql/released/*.sql)
DATA_built = $(CREATE_SQL) $(UPGRADE_SQL)
PG_CPPFLAGS = -Isrc -MMD -MP

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --encoding=UTF8
ISOLATION = $(sort $(basename $(notdir $(wildcard test/isolation/specs/*.spec))))
ISOLATION_OPTS = --encoding=UTF8 --inputdir=test/isolation --load-extension=sku_store

EXTRA_CLEAN = $(OBJS:.o=.d) build

# The JIT has nothing to gain from inlining us, and bitcode would need clang.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
all install installcheck:
	$(error PostgreSQL's development files are missing: install them, or set PG_CONFIG)
endif

# PostgreSQL 15 exports every symbol, so keep our calls within this library, and let
# the compiler inline them.
ifeq ($(PORTNAME),linux)
override CFLAGS += -fno-semantic-interposition
SHLIB_LINK += -Wl,-Bsymbolic
endif

# These tests say when a hold lapses.
installcheck: export PGOPTIONS += -c sku_store.clock=off

.DELETE_ON_ERROR:

$(CREATE_SQL): $(INSTALL_SQL)
	cat $^ > $@

$(UPGRADE_SQL): scripts/make_upgrade.pl sql/released/sku_store--$(LAST_RELEASE).sql \
		$(INSTALL_SQL) $(wildcard sql/upgrade/*.sql)
	perl $^ > $@

# The C symbols that released scripts name, and the present one does not.
symbols_in = $(sort $(shell sed -n "s/.*'MODULE_PATHNAME', *'\([a-z_0-9]*\)'.*/\1/p" $(1)))
RETIRED = $(filter-out $(call symbols_in,$(INSTALL_SQL)),$(call symbols_in,$(DATA)))

src/support/version.o: sku_store.control $(INSTALL_SQL)
src/support/version.o: override CPPFLAGS += -DSKU_STORE_VERSION='"$(EXTVERSION)"' \
	-DRETIRED_SYMBOLS='$(foreach symbol,$(RETIRED),RETIRED($(symbol)))'

-include $(OBJS:.o=.d)

# test, demo, bench and the other commands that need no installed extension
-include scripts/commands.mk
