/*
 * rewrite.c
 *		Planner support that leads functions of a catalog's doc to its indexes.
 *
 * An index on doc would end HOT updates, so all indexes are on the generated
 * column beside it.  We turn matches(doc, f) into
 *
 *		keys @@ k AND keys && k AND (keys_decide(keys, k) OR doc_matches(doc, f))
 *
 * where k is make_key_filter(f, the catalog's fields).  Either operator alone
 * would do; each is there only if its index can help.  k is made when the plan
 * runs, so a cached plan sees later changes to the vocabulary.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "keys/key_filter.h"
#include "keys/layout.h"
#include "keys/settings.h"
#include "support/alarm.h"
#include "support/trial.h"

PG_FUNCTION_INFO_V1(sku_matches_support);
PG_FUNCTION_INFO_V1(sku_price_support);

/* The keys beside the call's first argument, if that is a catalog's doc; or NULL. */
static Var *
sibling_keys(const SupportRequestSimplify *request, ArrayType **fields)
{
	const Query *query = request->root != NULL ? request->root->parse : NULL;
	Var *doc = linitial(request->fcall->args);
	const RangeTblEntry *table;
	Relation relation;
	Layout layout;
	Var *keys;

	if (IsA(doc, RelabelType))
		doc = (Var *) ((RelabelType *) doc)->arg;

	/* A grouping set can make doc null and leave the keys as they were. */
	if (query == NULL || query->groupingSets != NIL || !IsA(doc, Var) ||
		doc->varlevelsup != 0 || doc->varno < 1 ||
		doc->varno > list_length(query->rtable))
		return NULL;
	table = rt_fetch(doc->varno, query->rtable);
	if (table->rtekind != RTE_RELATION || table->relkind == RELKIND_COMPOSITE_TYPE)
		return NULL;

	relation = relation_open(table->relid, AccessShareLock);

	/* Keys of another format would give wrong answers. */
	*fields = layout_read(relation, &layout) && layout.doc == doc->varattno &&
					  settings_of(relation)->format == CATALOG_FORMAT ?
				  layout_filter_fields(relation, &layout) :
				  NULL;
	relation_close(relation, NoLock);
	if (*fields == NULL)
		return NULL;
	alarm_note_call();

	keys = copyObject(doc);
	keys->varattno = keys->varattnosyn = layout.search_keys;
	keys->varnosyn = keys->varno;
	keys->vartype = own_type(OWN_SEARCH_KEYS);
	return keys;
}

static Expr *
own_call(const char *name, List *args)
{
	Oid types[2];
	Oid function;

	Assert(list_length(args) <= (int) lengthof(types));
	for (int i = 0; i < list_length(args); i++)
		types[i] = exprType(list_nth(args, i));
	function = own_function(name, list_length(args), types);
	return (Expr *) makeFuncExpr(function, get_func_rettype(function), copyObject(args),
								 InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);
}

static Expr *
own_operator(const char *name, Var *keys, Expr *filter)
{
	Oid opno =
		OpernameGetOprid(list_make2(makeString("sku_store"), makeString(pstrdup(name))),
						 keys->vartype, exprType((Node *) filter));
	Expr *clause = make_opclause(opno, BOOLOID, false, (Expr *) copyObject(keys),
								 copyObject(filter), InvalidOid, InvalidOid);

	set_opfuncid((OpExpr *) clause);
	return clause;
}

typedef struct Guess
{
	PlannerInfo *root;
	Node *expression;
} Guess;

static bool
estimate(void *argument)
{
	Guess *guess = argument;

	guess->expression = estimate_expression_value(guess->root, guess->expression);
	return true;
}

/* Such an error says nothing of the filter, so the run might not meet it again. */
static bool
is_transient(int sqlstate)
{
	switch (ERRCODE_TO_CATEGORY(sqlstate))
	{
		case ERRCODE_CONNECTION_EXCEPTION:
		case ERRCODE_TRANSACTION_ROLLBACK:
		case ERRCODE_INSUFFICIENT_RESOURCES:
		case ERRCODE_OPERATOR_INTERVENTION:
		case ERRCODE_SYSTEM_ERROR:
			return true;
		default:
			return sqlstate == ERRCODE_LOCK_NOT_AVAILABLE;
	}
}

/* NULL if that fails: the error is for the run to raise, should it get that far. */
static Node *
try_estimate(PlannerInfo *root, Expr *filter)
{
	MemoryContext context = CurrentMemoryContext;
	Guess guess = {root, (Node *) filter};

	if (IsInParallelMode()) /* which allows no subtransaction */
		return estimate_expression_value(root, guess.expression);
	PG_TRY();
	{
		trial_run(estimate, &guess);
	}
	PG_CATCH();
	{
		if (is_transient(geterrcode()))
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
		guess.expression = NULL;
	}
	PG_END_TRY();
	return guess.expression;
}

static Expr *
rewrite_matches(PlannerInfo *root, List *args, Var *keys, ArrayType *fields)
{
	Const *fields_const = makeConst(TEXTARRAYOID, -1, get_typcollation(TEXTARRAYOID),
									-1, PointerGetDatum(fields), false, false);
	Expr *filter = own_call("make_key_filter", list_make2(lsecond(args), fields_const));
	const Const *guess = (Const *) try_estimate(root, filter);
	const KeyFilter *likely = NULL;
	bool by_prices;
	List *clauses = NIL;

	if (guess == NULL)
		return NULL;
	if (IsA(guess, Const) && !guess->constisnull)
		likely = DatumGetKeyFilter(guess->constvalue);
	by_prices = likely != NULL && key_filter_has_prices(likely);

	/*
	 * The filter may differ at run time from this estimate, so keep at least one
	 * operator.
	 */
	if (!by_prices || likely->has_terms)
		clauses = lappend(clauses, own_operator("@@", keys, filter));
	if (by_prices)
		clauses = lappend(clauses, own_operator("&&", keys, filter));

	return make_andclause(lappend(
		clauses,
		make_orclause(list_make2(own_call("keys_decide", list_make2(keys, filter)),
								 own_call("doc_matches", args)))));
}

/* Moving it a level down changes just its references to the queries around it. */
static bool
is_uncorrelated_subquery(const Node *filter)
{
	Node *moved;

	if (!IsA(filter, SubLink))
		return false;
	moved = copyObjectImpl(filter);
	IncrementVarSublevelsUp(moved, 1, 0);
	return equal(moved, filter);
}

Datum
sku_matches_support(PG_FUNCTION_ARGS)
{
	const SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);
	List *args;
	ArrayType *fields;
	Var *keys;

	if (!IsA(request, SupportRequestSimplify) ||
		contain_volatile_functions(lsecond(request->fcall->args)))
		PG_RETURN_POINTER(NULL);
	keys = sibling_keys(request, &fields);
	if (keys == NULL)
		PG_RETURN_POINTER(NULL);

	/* At run time it is a parameter like those that change, and would be compared. */
	args = request->fcall->args;
	if (is_uncorrelated_subquery(lsecond(args)))
		args = list_make2(linitial(args),
						  own_call("fixed_filter", list_make1(lsecond(args))));
	PG_RETURN_POINTER(rewrite_matches(request->root, args, keys, fields));
}

static bool
calls_function(Node *node, void *function)
{
	if (node == NULL)
		return false;
	if (IsA(node, FuncExpr) && ((FuncExpr *) node)->funcid == *(Oid *) function)
		return true;
	return expression_tree_walker(node, calls_function, function);
}

static bool
some_index_calls(Oid relid, Oid function)
{
	Relation table = relation_open(relid, NoLock);
	bool found = false;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = try_relation_open(lfirst_oid(cell), AccessShareLock);

		if (index == NULL)
			continue;
		found |=
			calls_function((Node *) RelationGetIndexExpressions(index), &function) ||
			calls_function((Node *) RelationGetIndexPredicate(index), &function);
		relation_close(index, NoLock);
	}
	relation_close(table, NoLock);
	return found;
}

/*
 * Turns min_price(doc) into keys_min_price(keys), which has an index; so too max.
 * A user's own index on the call as it stands would no longer match, so then we
 * leave it alone.
 */
Datum
sku_price_support(PG_FUNCTION_ARGS)
{
	const SupportRequestSimplify *request =
		(SupportRequestSimplify *) PG_GETARG_POINTER(0);
	ArrayType *fields;
	Var *keys =
		IsA(request, SupportRequestSimplify) ? sibling_keys(request, &fields) : NULL;
	bool lowest;

	if (keys == NULL ||
		some_index_calls(rt_fetch(keys->varno, request->root->parse->rtable)->relid,
						 request->fcall->funcid))
		PG_RETURN_POINTER(NULL);
	lowest = request->fcall->funcid == own_function("min_price", 1, (Oid[]){JSONBOID});
	PG_RETURN_POINTER(
		own_call(lowest ? "keys_min_price" : "keys_max_price", list_make1(keys)));
}
