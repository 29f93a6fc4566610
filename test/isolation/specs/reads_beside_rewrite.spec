# A rewrite stores every row anew, where older snapshots see none.  A call that began
# before it answers as plain SQL does, or asks for a retry if its snapshot must last.

setup
{
	CREATE FUNCTION cart(id text, quantity int) RETURNS jsonb RETURN jsonb_build_array(
		jsonb_build_object('product_id', id, 'sku_id', 's', 'quantity', quantity));
	CREATE FUNCTION fill(catalog regclass, count int) RETURNS void LANGUAGE plpgsql AS $$
	BEGIN
		PERFORM sku_store.put_product(catalog, jsonb_build_object(
			'_id', 'p' || n, 'brand', 'b', 'skus', jsonb_build_array(jsonb_build_object(
				'sku_id', 's', 'price', n, 'stock', 5, 'attrs', jsonb_build_object()))))
		FROM generate_series(1, count) AS n;
	END $$;
	CREATE FUNCTION searches(catalog regclass)
	RETURNS TABLE (count bigint, find bigint, facets numeric, price numeric, export bigint)
	LANGUAGE sql STABLE AS $$
		SELECT sku_store.count_products(catalog),
			   (SELECT count(*) FROM sku_store.find(catalog)),
			   (SELECT sum(products) FROM sku_store.facets(catalog, jsonb_build_object(), ARRAY['brand'])),
			   (SELECT max_price FROM sku_store.price_range(catalog)),
			   (SELECT count(*) - 1 FROM sku_store.export(catalog, 'csv'))
	$$;
	DO $$ BEGIN
		PERFORM fill(sku_store.create_catalog('wares'), 8);
		PERFORM fill(sku_store.create_catalog('parts', partitions => 1), 8);
		PERFORM sku_store.place_order(catalog, 'o', cart('p1', 2))
		FROM unnest(ARRAY['wares', 'parts']::regclass[]) AS catalog;
	END $$;
}

teardown
{
	DROP FUNCTION cart, fill, searches;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'), sku_store.drop_catalog('parts'); END $$;
}

session admin
step begin			{ BEGIN; }
step alter			{ DO $$ BEGIN PERFORM sku_store.alter_catalog('wares', filter_fields => ARRAY['brand']); END $$; }
step reload			{ TRUNCATE wares; DO $$ BEGIN PERFORM fill('wares', 9); END $$; }
step lock_and_add	{ LOCK wares; DO $$ BEGIN PERFORM fill('wares', 9); END $$; }
step add			{ DO $$ BEGIN PERFORM fill('wares', 9); END $$; }
step rewrite_part	{ ALTER TABLE parts_p0 SET UNLOGGED; }
step rewrite_orders	{ ALTER TABLE wares_orders ADD serial_number serial; }
step vacuum_full	{ VACUUM FULL wares; }
step grant			{ GRANT SELECT ON wares TO PUBLIC; }
step commit			{ COMMIT; }
step pause			{ DO $$ BEGIN PERFORM pg_advisory_lock(1); END $$; }
step resume			{ DO $$ BEGIN PERFORM pg_advisory_unlock(1); END $$; }

session shop
step snapshot		{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS taken; }
step search			{ SELECT * FROM searches('wares'); }
step search_parts	{ SELECT * FROM searches('parts'); }
step search_late	{ SELECT sku_store.count_products('wares') FROM pg_advisory_xact_lock(1); }
step cancel			{ SELECT outcome FROM sku_store.cancel_order('wares', 'o'); }
step cancel_parts	{ SELECT outcome FROM sku_store.cancel_order('parts', 'o'); }
step edit_parts		{ SELECT matched_count FROM sku_store.update_many('parts', jsonb_build_object('brand', 'b'), jsonb_build_object('$set', jsonb_build_object('n', 1))); }
step preview
{
	SELECT r -> 'created' AS created, r -> 'updated' AS updated
	FROM sku_store.import('wares', E'id,sku,price,stock\np1,s,9,5', jsonb_build_object('mode', 'replace', 'dry_run', true)) AS r;
}
step end			{ ROLLBACK; }

permutation begin alter search commit
permutation begin reload search commit
permutation begin lock_and_add search commit
permutation begin alter preview commit
permutation begin rewrite_part search_parts commit
permutation begin rewrite_part edit_parts commit

# No wait is needed.  Without a rewrite, the query's snapshot stands.
permutation pause search_late alter resume
permutation pause search_late add grant vacuum_full resume

# REPEATABLE READ would see an empty catalog, and a cancelled order's units would be lost.
permutation snapshot alter search end
permutation snapshot alter cancel end
permutation snapshot rewrite_orders cancel end
permutation snapshot begin rewrite_part search_parts commit end
permutation snapshot begin rewrite_part cancel_parts commit end
permutation snapshot add grant vacuum_full search cancel end
