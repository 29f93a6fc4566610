# amend_order beside expiry, confirms, cancels and itself; a new price beside an order.
# The hold h has 1 unit of b, and is overdue.  Each product began with 5, at 10.

setup
{
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('wares');
		PERFORM sku_store.put_product('wares', jsonb_build_object('_id', id, 'skus',
			jsonb_build_array(jsonb_build_object('sku_id', 's', 'price', 10, 'stock', 5,
												 'attrs', jsonb_build_object()))))
		FROM unnest(ARRAY['a', 'b']) AS id;
	END $$;
	CREATE FUNCTION cart(quantity int, VARIADIC ids text[]) RETURNS jsonb
	RETURN (SELECT jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's',
												'quantity', quantity, 'expected_price', 10))
			FROM unnest(ids) AS id);
	CREATE FUNCTION units(lines jsonb) RETURNS text
	RETURN (SELECT string_agg(format('%s*%s at %s', l->>'product_id', l->'quantity',
									 l->'price'), ', ')
			FROM jsonb_array_elements(lines) AS l);
	CREATE VIEW shop AS
		SELECT (SELECT jsonb_object_agg(id, doc->'skus'->0->'stock') FROM wares) AS stocks,
			   h->>'state' AS state, units(h->'lines')
		FROM sku_store.get_order('wares', 'h') AS h;
	DO $$ BEGIN PERFORM sku_store.place_order('wares', 'h', cart(1, 'b'), '0'); END $$;
}

teardown
{
	DROP VIEW shop;
	DROP FUNCTION cart, units;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session one
setup { SET search_path = public, sku_store; }
step one_begin { BEGIN; }
step one_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT; }
step one_amend { SELECT outcome, replayed FROM amend_order('wares', 'h', cart(2, 'a', 'b'), request_id => 'r'); }
step one_extend { SELECT outcome FROM amend_order('wares', 'h', hold => '1 hour'); }
step one_order { SELECT outcome, units(lines) FROM place_order('wares', 'o', cart(1, 'a')); }
step one_commit { COMMIT; }

session two
setup { SET search_path = public, sku_store; }
step two_begin { BEGIN; }
step two_expire { SELECT expire_holds('wares'); }
step two_confirm { SELECT outcome, units(lines) FROM confirm_order('wares', 'h'); }
step two_cancel { SELECT outcome, units(lines) FROM cancel_order('wares', 'h'); }
step two_amend { SELECT outcome, replayed FROM amend_order('wares', 'h', cart(5, 'b'), request_id => 's'); }
step two_twin { SELECT outcome, replayed FROM amend_order('wares', 'h', cart(2, 'a', 'b'), request_id => 'r'); }
step two_replay { SELECT outcome, replayed, units(lines) FROM place_order('wares', 'h', cart(1, 'b'), '0'); }
step two_reprice { UPDATE wares SET doc = jsonb_set(doc, ARRAY['skus', '0', 'price'], '12') WHERE id = 'a'; }
step two_buy_a { SELECT outcome FROM decrement_stock('wares', 'a', 's', 4); }
step two_buy_b { SELECT outcome FROM decrement_stock('wares', 'b', 's'); }
step two_commit { COMMIT; }
step shop { TABLE shop; }

# This run of expire_holds pauses after it has listed the overdue holds, and before it
# locks the first.
session three
setup { SET search_path = public, sku_store; }
step three_expire
{
	BEGIN;
	CREATE ROLE regress_expirer;
	GRANT SELECT, UPDATE ON wares TO regress_expirer;
	SET LOCAL ROLE regress_expirer;
	SELECT expire_holds('wares');
}
step three_rollback { ROLLBACK; }
step three_gate
{
	ALTER TABLE wares ENABLE ROW LEVEL SECURITY;
	CREATE POLICY gate ON wares USING (pg_advisory_xact_lock_shared(1) IS NOT NULL);
}

session gate
step close_gate { SELECT FROM pg_advisory_lock(1); }
step open_gate { SELECT FROM pg_advisory_unlock(1); }

# Expiry passes over an order that is being amended, and later gives back its new basket.
permutation one_begin one_amend two_expire one_commit two_expire shop
permutation one_begin one_extend two_expire one_commit two_expire shop
permutation two_begin two_expire one_amend two_commit shop
permutation three_gate close_gate three_expire one_extend open_gate three_rollback shop

# Whichever comes second sees the other's result.
permutation one_begin one_amend two_confirm one_commit shop
permutation two_begin two_confirm one_amend two_commit shop
permutation one_begin one_amend two_cancel one_commit shop
permutation two_begin two_cancel one_amend two_commit shop
permutation one_begin one_amend two_amend one_commit shop
permutation one_begin one_amend two_twin one_commit shop
permutation one_begin one_amend two_replay one_commit shop
permutation one_snapshot two_amend one_amend one_commit shop

# Products are locked in id order, not the order's own first; more time needs none.
permutation two_begin two_buy_a one_amend two_buy_b two_commit shop
permutation two_begin two_buy_b one_extend two_commit

# The price is compared under the product's lock.
permutation two_begin two_reprice one_order two_commit shop
permutation one_begin one_order two_reprice one_commit shop
permutation two_begin two_reprice one_amend two_commit shop
