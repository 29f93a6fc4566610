# Upkeep takes its locks in the shop's order, and no more of them than it needs.

setup
{
	SELECT sku_store.configure_catalog(sku_store.create_catalog('busy', notify => true, partitions => 2),
	                                   jsonb_build_object('ledger', true));
	SELECT sku_store.put_product('busy', jsonb_build_object('_id', id, 'skus', jsonb_build_array(
		jsonb_build_object('sku_id', 's', 'price', 5, 'stock', 9, 'attrs', jsonb_build_object()))))
	FROM unnest(ARRAY['a', 'b', 'c', 'd']) AS id;
	CREATE FUNCTION buy(order_id text) RETURNS text LANGUAGE sql AS $$
		SELECT outcome FROM sku_store.place_order('busy', order_id, (
			SELECT jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's', 'quantity', 1))
			FROM unnest(ARRAY['a', 'b', 'c', 'd']) AS id)) $$;
	CREATE TABLE saved_filters AS SELECT jsonb_build_object() AS filter;
	CREATE FUNCTION saved_filter() RETURNS jsonb LANGUAGE plpgsql STABLE
		AS 'BEGIN RETURN (SELECT filter FROM saved_filters); END';
	CREATE ROLE regress_purger;
	GRANT ALL ON busy TO regress_purger;
	ALTER TABLE busy ENABLE ROW LEVEL SECURITY;
	CREATE POLICY reads ON busy FOR SELECT USING (true);
	CREATE POLICY writes ON busy FOR UPDATE USING (id <> 'd');
}
teardown
{
	SELECT sku_store.drop_catalog(busy) FROM to_regclass('busy') AS busy WHERE busy IS NOT NULL;
	DROP FUNCTION buy, saved_filter;
	DROP TABLE saved_filters;
	DROP ROLE regress_purger;
}

session shop
setup { BEGIN; }
# A sale has the catalog, and is about to lock its partition.
step s_enter { LOCK ONLY busy IN ROW SHARE MODE; }
step s_buy { SELECT buy('o'); }
step s_edit_filters { LOCK saved_filters; }
step s_lock_all { SELECT count(*) FROM (SELECT FROM busy FOR UPDATE NOWAIT) AS locked; }
step s_commit { COMMIT; }

session owner
step o_ledger_off { SELECT sku_store.configure_catalog('busy', jsonb_build_object('ledger', false)) -> 'ledger' AS ledger; }
step o_notify_off { SELECT sku_store.configure_catalog('busy', jsonb_build_object('notify', false)) -> 'notify' AS notify; }
step o_notify_anew { SELECT sku_store.alter_catalog('busy', notify => true); }
step o_drop { SELECT sku_store.drop_catalog('busy'); }
step o_impatient { BEGIN; SET LOCAL lock_timeout = '10ms'; }
step o_plan { EXPLAIN SELECT FROM busy WHERE sku_store.matches(doc, saved_filter()); }
step o_sell
{
	SELECT outcome FROM unnest(ARRAY['a', 'd']) AS id, sku_store.decrement_stock('busy', id, 's', 1, id);
}
step o_purge { BEGIN; SET LOCAL ROLE regress_purger; SELECT sku_store.purge_history('busy', '0'); }
step o_commit { COMMIT; }
step o_history
{
	SELECT id, change, reason FROM unnest(ARRAY['a', 'd']) AS id, sku_store.stock_history('busy', id);
}

permutation s_enter o_ledger_off s_buy s_commit
permutation s_enter o_notify_off s_buy s_commit
permutation s_enter o_notify_anew s_buy s_commit
permutation s_enter o_drop s_buy s_commit

# A lock timeout while a filter is estimated is not taken for a bad filter.
permutation s_edit_filters o_impatient o_plan(*) o_commit s_commit

# A purge obeys the UPDATE policies, and locks no product for that.
permutation o_sell o_purge s_lock_all s_commit o_commit o_history
