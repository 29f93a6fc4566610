# Two update_many() calls neither deadlock nor lose an update.

# A spec cannot hold braces, so js() reads JSON that has < and > in their place.
setup
{
	CREATE FUNCTION js(text) RETURNS jsonb RETURN translate($1, '<>', chr(123) || chr(125))::jsonb;
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('products');
		PERFORM sku_store.put_product('products', jsonb_build_object('_id', id, 'n', 0, 'skus',
			js('[<"sku_id": "a", "attrs": <>, "price": 10, "stock": 6>]')))
		FROM unnest(ARRAY['r', 'q', 'p']) AS id;
	END $$;
}

teardown
{
	DROP FUNCTION js;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session holder
setup			{ BEGIN; }
step hold_q		{ SELECT id FROM products WHERE id = 'q' FOR UPDATE; }
step change_p	{ SELECT modified_count FROM sku_store.update_one('products', js('<"n": 0>'), js('<"$set": <"n": 100>>')); }
step delete_q	{ DELETE FROM products WHERE id = 'q'; }
step release	{ COMMIT; }

session first
step add_1		{ SELECT * FROM sku_store.update_many('products', js('<"_id": <"$in": ["r", "q", "p"]>>'), js('<"$inc": <"n": 1>>')); }

session second
step add_10		{ SELECT * FROM sku_store.update_many('products', js('<>'), js('<"$inc": <"n": 10>>')); }
step all_zeros	{ SELECT * FROM sku_store.update_many('products', js('<"n": 0>'), js('<"$inc": <"n": 10>>')); }
step one_zero	{ SELECT doc -> '_id' AS id FROM sku_store.update_one('products', js('<"n": 0>'), js('<"$inc": <"n": 10>>')); }
step show		{ SELECT id, doc -> 'n' AS n, version FROM products ORDER BY id; }

# Both are under way at once, and the rows lie in the table against id order.
permutation hold_q add_1 add_10(add_1) release show
permutation hold_q add_1 all_zeros(add_1) release show

# A product that no longer matches, or is gone, is passed over.
permutation change_p delete_q all_zeros release show
permutation change_p delete_q one_zero release show
