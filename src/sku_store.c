/*
 * sku_store.c
 *		The module's entry point.
 */
#include "postgres.h"

#include "fmgr.h"

#include "planner/count_scan.h"
#include "planner/visibility.h"
#include "support/alarm.h"
#include "support/statement.h"
#include "table/direct.h"
#include "vocabulary/vocabulary.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	statement_planner_install();
	count_path_install();
	visibility_guard_install();
	alarm_define_setting();
	direct_define_setting();
	locale_define_setting();
}
