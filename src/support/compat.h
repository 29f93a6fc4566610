/*
 * compat.h
 *		Every difference between the supported PostgreSQL versions.
 */
#ifndef SKU_STORE_COMPAT_H
#define SKU_STORE_COMPAT_H

#include "access/htup_details.h"
#include "nodes/tidbitmap.h"

#if PG_VERSION_NUM < 150000
#error "sku_store needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 180000
#define pg_noreturn pg_attribute_noreturn()
#endif

/* The next of a sort's datums, none of which is null; needs utils/tuplesort.h. */
#if PG_VERSION_NUM >= 160000
#define compat_tuplesort_copy_datum(sort, datum)                                       \
	tuplesort_getdatum(sort, true, true, datum, &(bool){false}, NULL)
#else
#define compat_tuplesort_copy_datum(sort, datum)                                       \
	tuplesort_getdatum(sort, true, datum, &(bool){false}, NULL)
#endif

/* A loop over a List of pointers that declares its own variable */
#if PG_VERSION_NUM < 170000
#define foreach_ptr(type, var, list)                                                   \
	for (type *var = NULL, **var##__once = &var; var##__once; var##__once = NULL)      \
		for (ForEachState var##__state = {list, 0};                                    \
			 var##__state.i < list_length(var##__state.l) &&                           \
			 (var = list_nth(var##__state.l, var##__state.i), true);                   \
			 var##__state.i++)
#endif

/* A lexer of UTF-8, which may also decode strings; needs common/jsonapi.h. */
#if PG_VERSION_NUM >= 170000
#define compat_json_lexer(text, len, unescapes)                                        \
	makeJsonLexContextCstringLen(NULL, text, len, PG_UTF8, unescapes)
#else
#define compat_json_lexer(text, len, unescapes)                                        \
	makeJsonLexContextCstringLen((char *) (text), len, PG_UTF8, unescapes)
#endif

#if PG_VERSION_NUM >= 170000
#define compat_reindex_index(...) reindex_index(NULL, __VA_ARGS__)
#else
#define compat_reindex_index(...) reindex_index(__VA_ARGS__)
#endif

#if PG_VERSION_NUM >= 160000
#define compat_decode_datetime(...)                                                    \
	DecodeDateTime(__VA_ARGS__, &(DateTimeErrorExtra){0})
#else
#define compat_decode_datetime DecodeDateTime
#endif

#if PG_VERSION_NUM >= 160000
#define compat_first_table_permissions(query)                                          \
	linitial_node(RTEPermissionInfo, (query)->rteperminfos)
#else
#define compat_first_table_permissions(query)                                          \
	linitial_node(RangeTblEntry, (query)->rtable)
#endif

/* Needs replication/walsender_private.h, included before this file. */
#ifdef SYNC_STANDBY_DEFINED
#define compat_sync_standbys_defined()                                                 \
	(WalSndCtl->sync_standbys_status & SYNC_STANDBY_DEFINED)
#else
#define compat_sync_standbys_defined() (WalSndCtl->sync_standbys_defined)
#endif

/* What writing a table without the executor needs. */
#if PG_VERSION_NUM >= 160000
#define IndexesToUpdate TU_UpdateIndexes
#define NO_INDEXES_TO_UPDATE TU_None
#define compat_update_indexes(target, slot, estate, indexes)                           \
	ExecInsertIndexTuples(target, slot, estate, true, false, NULL, NIL,                \
						  (indexes) == TU_Summarizing)
#define compat_may_execute(function)                                                   \
	(object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE) ==       \
	 ACLCHECK_OK)
#define compat_may_use_schema(schema)                                                  \
	(object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE) ==           \
	 ACLCHECK_OK)
#else
#define IndexesToUpdate bool
#define NO_INDEXES_TO_UPDATE false
#define compat_update_indexes(target, slot, estate, indexes)                           \
	ExecInsertIndexTuples(target, slot, estate, true, false, NULL, NIL)
#define compat_may_execute(function)                                                   \
	(pg_proc_aclcheck(function, GetUserId(), ACL_EXECUTE) == ACLCHECK_OK)
#define compat_may_use_schema(schema)                                                  \
	(pg_namespace_aclcheck(schema, GetUserId(), ACL_USAGE) == ACLCHECK_OK)
#endif

#if PG_VERSION_NUM >= 180000
#define compat_index_beginscan(table, index, snapshot, nkeys)                          \
	index_beginscan(table, index, snapshot, NULL, nkeys, 0)
#define compat_primary_key_index(table) RelationGetPrimaryKeyIndex(table, false)
#define compat_check_is_enforced(check) ((check)->ccenforced)
#define compat_publishes_identity(published)                                           \
	((published)->rf_valid_for_update && (published)->cols_valid_for_update &&         \
	 (published)->gencols_valid_for_update)
#else
#define compat_index_beginscan(table, index, snapshot, nkeys)                          \
	index_beginscan(table, index, snapshot, nkeys, 0)
#define compat_primary_key_index RelationGetPrimaryKeyIndex
#define compat_check_is_enforced(check) true
#define compat_publishes_identity(published)                                           \
	((published)->rf_valid_for_update && (published)->cols_valid_for_update)
#endif

/* One page of a TIDBitmap.  A lossy one has no offsets: any row may be a match. */
typedef struct BitmapPage
{
	BlockNumber block;
	bool lossy;
	bool recheck;
	int noffsets;
	OffsetNumber offsets[MaxHeapTuplesPerPage];
} BitmapPage;

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"

#define compat_index_beginscan_bitmap(index, snapshot, nkeys)                          \
	index_beginscan_bitmap(index, snapshot, NULL, nkeys)
#define BitmapIterator TBMPrivateIterator
#define compat_tbm_begin tbm_begin_private_iterate
#define compat_tbm_end tbm_end_private_iterate

static inline bool
compat_tbm_next(BitmapIterator *iterator, BitmapPage *page)
{
	TBMIterateResult result;

	if (!tbm_private_iterate(iterator, &result))
		return false;
	page->block = result.blockno;
	page->lossy = result.lossy;
	page->recheck = result.recheck;
	page->noffsets = result.lossy ? 0 :
									tbm_extract_page_tuple(&result, page->offsets,
														   lengthof(page->offsets));
	return true;
}
#else
#define compat_index_beginscan_bitmap index_beginscan_bitmap
#define BitmapIterator TBMIterator
#define compat_tbm_begin tbm_begin_iterate
#define compat_tbm_end tbm_end_iterate

static inline bool
compat_tbm_next(BitmapIterator *iterator, BitmapPage *page)
{
	const TBMIterateResult *result = tbm_iterate(iterator);

	if (result == NULL)
		return false;
	page->block = result->blockno;
	page->lossy = result->ntuples < 0;
	page->recheck = result->recheck;
	page->noffsets = Max(result->ntuples, 0);
	memcpy(page->offsets, result->offsets, page->noffsets * sizeof(OffsetNumber));
	return true;
}
#endif

#endif /* SKU_STORE_COMPAT_H */
