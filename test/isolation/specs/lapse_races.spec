# A sale that gives back an overdue hold, beside that hold's own calls and other buyers.
# The hold h has the only units of a and b.

setup
{
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('wares');
		PERFORM sku_store.put_product('wares', jsonb_build_object('_id', id, 'skus',
			jsonb_build_array(jsonb_build_object('sku_id', 's', 'price', 20, 'stock', 1,
												 'attrs', jsonb_build_object()))))
		FROM unnest(ARRAY['a', 'b']) AS id;
	END $$;
	CREATE VIEW stocks AS
		SELECT id, doc->'skus'->0->'stock' AS stock,
			   sku_store.get_order('wares', 'h') ->> 'state' AS h
		FROM wares ORDER BY id;
	CREATE FUNCTION cart(VARIADIC ids text[]) RETURNS jsonb
	RETURN (SELECT jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's', 'quantity', 1))
			FROM unnest(ids) AS id);
	DO $$ BEGIN PERFORM sku_store.place_order('wares', 'h', cart('a', 'b'), '0'); END $$;
}

teardown
{
	DROP VIEW stocks;
	DROP FUNCTION cart;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session holder
setup { SET search_path = public, sku_store; }
step holder_begin { BEGIN; }
step confirm { SELECT outcome FROM confirm_order('wares', 'h'); }
step revive { SELECT outcome FROM revive_order('wares', 'h'); }
step lock_a { SELECT id FROM wares WHERE id = 'a' FOR UPDATE; }
step end_sale_soon
{
	SELECT matched_count FROM update_one('wares', jsonb_build_object('_id', 'a'),
		jsonb_build_object('$inc', jsonb_build_object('skus.0.stock', 1), '$set',
			jsonb_build_object('skus.0.sale_window', jsonb_build_object(
				'price', 15, 'until', clock_timestamp() + '1 s'))));
}
step await_end { SELECT FROM pg_sleep(1); }
step holder_commit { COMMIT; }

session buyer
setup { SET search_path = public, sku_store; }
step buyer_begin { BEGIN; }
step buy_a { SELECT outcome, price FROM decrement_stock('wares', 'a', 's'); }
step order_b { SELECT outcome FROM place_order('wares', 'o', cart('b')); }
step buyer_commit { COMMIT; }

session other
setup { SET search_path = public, sku_store; }
step also_buy_a { SELECT outcome FROM decrement_stock('wares', 'a', 's'); }
step also_buy_b { SELECT outcome FROM decrement_stock('wares', 'b', 's'); }
step stocks { TABLE stocks; }

# Of a confirmation and an expiry, exactly one wins.
permutation holder_begin confirm buy_a holder_commit stocks
permutation buyer_begin buy_a confirm buyer_commit stocks
permutation buyer_begin order_b confirm buyer_commit stocks

# So does one of a revival and a sale.  The hold's other unit goes to the next buyer.
permutation buyer_begin buy_a revive buyer_commit stocks
permutation buyer_begin buy_a also_buy_b buyer_commit stocks
permutation buyer_begin buy_a also_buy_a buyer_commit stocks

# A buyer that has b does not wait on for a, which the other side could follow with b.
permutation holder_begin lock_a order_b holder_commit order_b stocks

# A buyer pays the price of the moment at which it gets the product.
permutation holder_begin end_sale_soon buy_a await_end holder_commit
