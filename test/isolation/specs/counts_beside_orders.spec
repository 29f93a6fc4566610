# A count of the shelf sees each order as it stands once the product is locked.

setup
{
	DO $$ BEGIN
		PERFORM sku_store.configure_catalog(sku_store.create_catalog('products'),
											jsonb_build_object('ledger', true));
		PERFORM sku_store.import('products', E'id,sku,price,stock\na,a1,1,5\nb,b1,1,5');
	END $$;
	CREATE FUNCTION cart(id text, units int) RETURNS jsonb
	RETURN jsonb_build_array(
		jsonb_build_object('product_id', id, 'sku_id', id || 1, 'quantity', units));
	CREATE FUNCTION counts(units int) RETURNS jsonb
	RETURN (SELECT jsonb_agg(jsonb_build_object('sku_id', code, 'on_hand', units))
			FROM unnest(ARRAY['b1', 'a1']) AS code);
	CREATE TABLE taken AS
	SELECT outcome, clock_timestamp() AS at
	FROM sku_store.place_order('products', 'first', cart('a', 1), '1 hour');
}
teardown
{
	DROP FUNCTION cart, counts;
	DROP TABLE taken;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session shop
setup { BEGIN; }
step hold { SELECT outcome FROM sku_store.place_order('products', 'second', cart('a', 2), '1 hour'); }
step sell_b { SELECT outcome FROM sku_store.decrement_stock('products', 'b', 'b1'); }
step cancel { SELECT outcome FROM sku_store.cancel_order('products', 'first'); }
step confirm { SELECT outcome FROM sku_store.confirm_order('products', 'first'); }
step newer { SELECT outcome FROM sku_store.update_skus('products', counts(4)); }
step commit { COMMIT; }

session warehouse
step count
{
	SELECT sku_id, outcome FROM sku_store.update_skus('products', counts(5), (SELECT at FROM taken));
}
step import
{
	SELECT sku_store.import('products', E'sku,stock\nb1,5\na1,5', jsonb_build_object(
		'mode', 'merge', 'stock', 'on_hand', 'counted_at', (SELECT at FROM taken))) -> 'updated' AS updated;
}
step show { SELECT sku_id, stock, held FROM sku_store.stock_levels('products'); }

# The count names b first, but waits for a without holding b.
permutation hold count sell_b commit show
permutation hold import sell_b commit show
permutation cancel count commit show

# A confirmation takes units off the shelf that the count had found there.
permutation confirm count commit show
permutation confirm commit count show

permutation newer count commit show
