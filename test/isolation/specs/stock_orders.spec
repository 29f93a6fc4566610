# Orders beside their twins, each other, cancels and imports.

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
}

teardown
{
	DROP VIEW stocks;
	DROP FUNCTION cart;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session one
setup { SET search_path = public, sku_store; }
step one_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step one_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step one_ser { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step one_ab { SELECT outcome, replayed FROM place_order('wares', 'o1', cart(2, 'a', 'b')); }
step one_all { SELECT outcome, replayed FROM place_order('wares', 'o1', cart(5, 'a')); }
step one_cancel { SELECT outcome, replayed FROM cancel_order('wares', 'o1'); }
step one_return { SELECT outcome, replayed FROM cancel_order('wares', 'o1', cart(2, 'a'), 'r1'); }
step one_commit { COMMIT; }
step one_abort { ROLLBACK; }

session two
setup { SET search_path = public, sku_store; }
step two_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step two_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step two_ser { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step two_twin { SELECT outcome, replayed FROM place_order('wares', 'o1', cart(2, 'b', 'a')); }
step two_twin_all { SELECT outcome, replayed FROM place_order('wares', 'o1', cart(5, 'a')); }
step two_ba { SELECT outcome, replayed FROM place_order('wares', 'o2', cart(1, 'b', 'a')); }
step two_greedy { SELECT outcome, replayed FROM place_order('wares', 'o2', cart(4, 'b', 'a')); }
step two_cancel { SELECT outcome, replayed FROM cancel_order('wares', 'o1'); }
step two_return { SELECT outcome, replayed FROM cancel_order('wares', 'o1', cart(1, 'a'), 'r2'); }
step two_return_twin { SELECT outcome, replayed FROM cancel_order('wares', 'o1', cart(2, 'a'), 'r1'); }
step two_import
{
	SELECT import('wares', (SELECT jsonb_agg(doc || jsonb_build_object('name', 'new')
											 ORDER BY id DESC)
							FROM wares)::text)->'updated' AS updated;
}
step two_commit { COMMIT; }
step stocks { TABLE stocks; }

# Holds up product a.  Whoever took b first would deadlock once it lets go.
session gate
step gate_shut { BEGIN; SELECT id FROM wares WHERE id = 'a' FOR NO KEY UPDATE; }
step gate_open { COMMIT; }

# Twins
permutation one_rc one_ab two_twin one_commit stocks
permutation one_rc one_all two_twin_all one_commit stocks
permutation one_rc one_ab two_twin one_abort stocks
permutation one_rr two_rr one_ab two_twin one_commit two_commit two_twin stocks

# No oversell
permutation one_rc two_rc one_ab two_greedy one_commit two_commit stocks
permutation one_rr two_rr one_ab two_greedy one_commit two_commit stocks
permutation one_ser two_ser one_ab two_greedy one_commit two_commit stocks

# [b, a] beside [a, b], a cancel and an import
permutation gate_shut one_ab two_ba(one_ab) gate_open stocks
permutation one_ab gate_shut one_cancel two_ba(one_cancel) gate_open stocks
permutation gate_shut one_ab two_import(one_ab) gate_open stocks

# Cancel against cancel gives back once, and never more than was taken.
permutation one_ab one_rc one_cancel two_cancel one_commit stocks
permutation one_ab one_rc one_return two_cancel one_commit stocks
permutation one_ab one_rc one_return two_return one_commit stocks
permutation one_ab one_rc one_return two_return_twin one_commit stocks
permutation one_ab one_rr two_rr one_cancel two_cancel one_commit two_commit stocks

# A replay that meets the cancel
permutation one_ab one_rc one_cancel two_twin one_commit stocks
