/*
 * condition.c
 *		A filter as a condition in the SQL that we run.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "table/table.h"

static void
append_id_list(StringInfo sql, const Filter *filter, Args *args)
{
	Datum *ids = palloc(filter->noperands * sizeof(Datum));
	int count = 0;

	/* An id is a string, so no other operand can match. */
	for (int i = 0; i < filter->noperands; i++)
	{
		if (filter->operands[i].type == jbvString)
			ids[count++] = PointerGetDatum(
				cstring_to_text_with_len(JV_BYTES(&filter->operands[i])));
	}
	if (count == 1)
		appendStringInfo(sql, "id OPERATOR(pg_catalog.=) $%d AND ",
						 args_add(args, TEXTOID, ids[0]));
	else
		appendStringInfo(sql, "id OPERATOR(pg_catalog.=) ANY ($%d) AND ",
						 args_add_array(args, TEXTOID, ids, count));
}

/* Returns true if it has named the ids, which leaves nothing for the keys to do. */
static bool
append_id_conditions(StringInfo sql, const Filter *filter, Args *args, int *budget)
{
	static const char *const operators[] = {
		[FILTER_LT] = "<", [FILTER_LE] = "<=", [FILTER_GT] = ">", [FILTER_GE] = ">="};
	ListCell *cell;

	if (filter->kind == FILTER_AND)
	{
		foreach(cell, filter->children)
		{
			if (append_id_conditions(sql, lfirst(cell), args, budget))
				return true;
		}
	}
	else if (filter->kind == FILTER_IN && path_is_id(&filter->path))
	{
		append_id_list(sql, filter, args);
		return true;
	}
	else if (filter->kind >= FILTER_LT && filter->kind <= FILTER_GE &&
			 path_is_id(&filter->path) && filter->operands[0].type == jbvString &&
			 (*budget)-- > 0)
		appendStringInfo(sql, "id OPERATOR(pg_catalog.%s) $%d AND ",
						 operators[filter->kind],
						 args_add_text(args, jv_cstring(&filter->operands[0])));
	return false;
}

/*
 * matches() alone would do, but conditions on the column id also reach the
 * primary key, and lead to the one partition or shard.
 */
char *
catalog_condition(Jsonb *source, const Filter *filter, Args *args)
{
	StringInfoData sql;
	int range_ends = 2;
	bool by_id;

	initStringInfo(&sql);
	by_id = append_id_conditions(&sql, filter, args, &range_ends);
	appendStringInfo(&sql, "sku_store.%s(doc, $%d)", by_id ? "doc_matches" : "matches",
					 args_add_jsonb(args, source));
	return sql.data;
}
