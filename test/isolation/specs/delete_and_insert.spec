# One transaction deletes a row and stores it again, so every snapshot has it.  A call that
# waited for the old row goes on with the new one.  Of 10 units, o has 3 and h holds 2.

setup
{
	CREATE FUNCTION cart(id text, quantity int) RETURNS jsonb RETURN jsonb_build_array(
		jsonb_build_object('product_id', id, 'sku_id', 's', 'quantity', quantity));
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('wares');
		PERFORM sku_store.put_product('wares',
			jsonb_build_object('_id', 'p', 'skus', jsonb_build_array(
				jsonb_build_object('sku_id', 's', 'attrs', jsonb_build_object(), 'price', 1, 'stock', 10))));
		PERFORM sku_store.place_order('wares', 'o', cart('p', 3));
		PERFORM sku_store.place_order('wares', 'h', cart('p', 2), '0');
	END $$;
	CREATE ROLE regress_seller;
	GRANT SELECT, UPDATE ON wares TO regress_seller;
	CREATE POLICY sees ON wares FOR SELECT USING (true);
	CREATE POLICY sells ON wares FOR UPDATE USING (NOT doc ? 'frozen');
	ALTER TABLE wares ENABLE ROW LEVEL SECURITY;
}

teardown
{
	DROP FUNCTION cart;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
	DROP ROLE regress_seller;
}

session admin
setup			{ BEGIN; }
step replace	{ WITH old AS (DELETE FROM wares RETURNING doc) INSERT INTO wares (doc) TABLE old; }
step freeze		{ UPDATE wares SET doc = doc || jsonb_build_object('frozen', true); }
step delete		{ DO $$ BEGIN PERFORM sku_store.release_hold('wares', 'h'); END $$; DELETE FROM wares; }
step replace_order
{
	WITH old AS (DELETE FROM wares_orders RETURNING *) INSERT INTO wares_orders TABLE old;
}
step commit		{ COMMIT; }
step stock		{ SELECT doc['skus'][0]['stock'] AS stock FROM wares; }

session shop
setup			{ SET search_path = public, sku_store; }
step as_seller	{ SET ROLE regress_seller; }
step cancel		{ SELECT outcome, lines -> 0 -> 'outcome' AS line FROM cancel_order('wares', 'o'); }
step expire		{ SELECT expire_holds('wares'); }
step order		{ SELECT outcome FROM place_order('wares', 'new', cart('p', 1)); }
step confirm	{ SELECT outcome FROM confirm_order('wares', 'o'); }
step sell		{ SELECT outcome FROM decrement_stock('wares', 'p', 's'); }
step set_stock	{ SELECT outcome FROM set_stock('wares', 'p', 's', 7, 5); }
step edit_one	{ SELECT matched_count FROM update_one('wares', jsonb_build_object('_id', 'p'), jsonb_build_object('$set', jsonb_build_object('n', 1))); }
step edit_many	{ SELECT matched_count FROM update_many('wares', jsonb_build_object(), jsonb_build_object('$set', jsonb_build_object('n', 1))); }
step save		{ SELECT outcome FROM wares, put_product('wares', doc || jsonb_build_object('n', 1), revision(doc)); }
teardown		{ RESET ROLE; }

permutation replace cancel commit stock
permutation replace expire commit stock
permutation replace order commit stock
permutation replace sell commit stock
permutation replace set_stock commit stock
permutation replace edit_one commit
permutation replace edit_many commit
permutation replace save commit
permutation replace_order confirm commit
permutation as_seller replace cancel commit stock

# These are truly out of reach.
permutation delete order commit
permutation as_seller replace freeze order commit stock
