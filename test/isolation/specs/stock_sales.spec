# Two buyers of one SKU: no oversell and no lost update at any isolation level.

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
	CREATE TABLE order_lines (product_id text REFERENCES wares);
}

teardown
{
	DROP VIEW stocks;
	DROP TABLE order_lines;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('wares'); END $$;
}

session one
setup { SET search_path = public, sku_store; }
step one_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step one_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step one_ser { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step one_line { INSERT INTO order_lines VALUES ('a'); }
step one_buy3 { SELECT outcome, stock, replayed FROM decrement_stock('wares', 'a', 's', 3); }
step one_keyed { SELECT outcome, stock, replayed FROM decrement_stock('wares', 'a', 's', 5, 'key'); }
step one_commit { COMMIT; }
step one_abort { ROLLBACK; }

session two
setup { SET search_path = public, sku_store; }
step two_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step two_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step two_ser { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step two_line { INSERT INTO order_lines VALUES ('a'); }
step two_buy1 { SELECT outcome, stock, replayed FROM decrement_stock('wares', 'a', 's', 1); }
step two_buy3 { SELECT outcome, stock, replayed FROM decrement_stock('wares', 'a', 's', 3); }
step two_keyed { SELECT outcome, stock, replayed FROM decrement_stock('wares', 'a', 's', 5, 'key'); }
step two_flash { CALL flash_decrement('wares', 'a', 's', 3); }
step two_count { SELECT outcome, stock, replayed FROM set_stock('wares', 'a', 's', 9, expected => 5); }
step two_order
{
	SELECT outcome FROM place_order('wares', 'o', jsonb_build_array(
		jsonb_build_object('product_id', 'a', 'sku_id', 's', 'quantity', 1)));
}
step two_load { CREATE TEMP TABLE editor AS SELECT doc FROM wares WHERE id = 'a'; }
step two_save
{
	SELECT outcome FROM editor, put_product('wares', doc || jsonb_build_object('name', 'new'));
	DROP TABLE editor;
}
step two_commit { COMMIT; }
step stocks { TABLE stocks; }

# Of 5, only one can have 3.
permutation one_rc two_rc one_buy3 two_buy3 one_commit two_commit stocks
permutation one_rr two_rr one_buy3 two_buy3 one_commit two_commit stocks
permutation one_ser two_ser one_buy3 two_buy3 one_commit two_commit stocks
permutation one_rc one_buy3 two_flash one_commit stocks
permutation one_rc one_buy3 two_buy3 one_abort stocks

# Both fit, and neither write is lost.
permutation one_rc two_rc one_buy3 two_buy1 one_commit two_commit stocks
permutation one_rr two_rr one_buy3 two_buy1 one_commit two_commit stocks
permutation one_ser two_ser one_buy3 two_buy1 one_commit two_commit stocks

# A stock count and an editor's stale copy do not bring sold units back.
permutation one_rc one_buy3 two_count one_commit stocks
permutation two_load one_rc one_buy3 two_save one_commit stocks

# A twin waits for the first call, here one that takes the last units.
permutation one_rc one_keyed two_keyed one_commit stocks
permutation one_rc one_keyed two_keyed one_abort stocks
permutation one_rr two_rr one_keyed two_keyed one_commit two_commit two_keyed stocks

# Foreign keys to the product do not make buyers deadlock.
permutation one_rc two_rc one_line two_line one_buy3 two_buy1 one_commit two_commit stocks
permutation one_rc two_rc one_line two_line one_buy3 two_order one_commit two_commit stocks
