# expire_holds beside confirms, cancels, sales and itself.
# The holds are h1 on b, then h2 and h3 on a, all overdue.

setup
{
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('wares');
		PERFORM sku_store.put_product('wares', jsonb_build_object('_id', id, 'skus',
			jsonb_build_array(jsonb_build_object('sku_id', 's', 'price', 1, 'stock', 5,
												 'attrs', jsonb_build_object()))))
		FROM unnest(ARRAY['a', 'b']) AS id;
	END $$;
	CREATE VIEW stocks AS
		SELECT id, doc->'skus'->0->'stock' AS stock, doc->>'name' AS name
		FROM wares ORDER BY id;
	CREATE FUNCTION cart(quantity int, VARIADIC ids text[]) RETURNS jsonb
	RETURN (SELECT jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's',
												'quantity', quantity))
			FROM unnest(ids) AS id);
	DO $$ BEGIN
		PERFORM sku_store.place_order('wares', 'h1', cart(1, 'b'), '0');
		PERFORM sku_store.place_order('wares', 'h2', cart(1, 'a'), '0');
		PERFORM sku_store.place_order('wares', 'h3', cart(1, 'a'), '0');
	END $$;
}

teardown
{
	DROP VIEW stocks;
	DROP FUNCTION cart;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session one
setup { SET search_path = public, sku_store; }
step one_begin { BEGIN; }
step one_expire { SELECT expire_holds('wares'); }
step one_expire1 { SELECT expire_holds('wares', 1); }
step one_expire2 { SELECT expire_holds('wares', 2); }
step one_commit { COMMIT; }

session two
setup { SET search_path = public, sku_store; }
step two_begin { BEGIN; }
step two_confirm { SELECT outcome, replayed FROM confirm_order('wares', 'h1'); }
step two_cancel { SELECT outcome, replayed FROM cancel_order('wares', 'h1'); }
step two_replay { SELECT outcome, replayed FROM place_order('wares', 'h1', cart(1, 'b'), '0'); }
step two_expire { SELECT expire_holds('wares'); }
step two_buy_a { SELECT outcome FROM decrement_stock('wares', 'a', 's'); }
step two_buy_b { SELECT outcome FROM decrement_stock('wares', 'b', 's'); }
step two_commit { COMMIT; }
step stocks { TABLE stocks; }

# Whichever comes first wins.
permutation two_begin two_confirm one_expire two_commit one_expire stocks
permutation one_begin one_expire two_confirm one_commit stocks
permutation one_begin one_expire two_cancel one_commit stocks
permutation one_begin one_expire two_replay one_commit stocks

# A second run waits neither for the first one's orders nor for its products.
permutation one_begin one_expire1 two_expire one_commit stocks
permutation one_begin one_expire2 two_expire one_commit two_expire stocks

# A run does wait for a buyer, and takes products in id order, not hold by hold.
permutation two_begin two_buy_a one_expire two_buy_b two_commit stocks
