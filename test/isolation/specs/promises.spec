# A SKU's promises are read and written under its product's lock.  The shelf has 5.

setup
{
	CREATE FUNCTION cart(units int) RETURNS jsonb RETURN jsonb_build_array(
		jsonb_build_object('product_id', 'p', 'sku_id', 's', 'quantity', units));
	DO $$ BEGIN
		PERFORM sku_store.configure_catalog(sku_store.create_catalog('wares'),
											jsonb_build_object('shipping', 'reported'));
		PERFORM sku_store.import('wares', E'id,sku,price,stock\np,s,1,5');
	END $$;
	CREATE TABLE loaded AS SELECT doc FROM wares;
	CREATE FUNCTION counts(units int) RETURNS jsonb
	RETURN jsonb_build_array(jsonb_build_object('sku_id', 's', 'on_hand', units));
}

teardown
{
	DROP FUNCTION cart, counts;
	DROP TABLE loaded;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session shop
setup			{ SET search_path = public, sku_store; }
step begin		{ BEGIN; }
step order		{ SELECT outcome FROM place_order('wares', 'o', cart(5)); }
step hold_two	{ SELECT outcome FROM unnest(ARRAY['a', 'b']) AS id, place_order('wares', id, cart(2), '1 hour'); }
step confirm_a	{ SELECT outcome FROM confirm_order('wares', 'a'); }
step ship		{ SELECT outcome, replayed FROM ship_order('wares', 'o'); }
step commit		{ COMMIT; }

session office
setup			{ SET search_path = public, sku_store; }
step count		{ SELECT outcome FROM update_skus('wares', counts(5)); }
step count_3	{ SELECT outcome FROM update_skus('wares', counts(3)); }
step confirm_b	{ SELECT outcome FROM confirm_order('wares', 'b'); }
step save		{ UPDATE wares SET doc = loaded.doc || jsonb_build_object('name', 'P') FROM loaded; }
step rename		{ UPDATE wares SET doc = jsonb_set(doc, ARRAY['skus', '0', 'sku_id'], to_jsonb('t'::text)); }
step delete		{ DELETE FROM wares; }
step set_stock	{ SELECT outcome FROM set_stock('wares', 'p', 's', 5); }
step ship_too	{ SELECT outcome, replayed FROM ship_order('wares', 'o'); }
step cancel		{ SELECT outcome FROM cancel_order('wares', 'o'); }
step at_sale	{ SELECT configure_catalog('wares', jsonb_build_object('shipping', 'at_sale')); }
step show		{ SELECT sku_id, stock, held, unshipped, on_hand FROM stock_levels('wares'); }

# Each of these waits for an order that has not committed, and then knows of it.
permutation begin order count commit show
permutation begin order save commit show
permutation begin order rename commit cancel show
permutation begin order delete commit show
permutation begin order set_stock commit show
permutation begin order at_sale commit show

# Units leave once, and the first to confirm gets what there is.
permutation order begin ship ship_too commit show
permutation order begin ship cancel commit show
permutation hold_two count_3 begin confirm_a confirm_b commit show
