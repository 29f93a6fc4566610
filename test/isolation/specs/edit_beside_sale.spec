# An edit and a sale of one product both take effect, whichever waits.

# A spec cannot hold braces, so js() reads JSON that has < and > in their place.
setup
{
	CREATE FUNCTION js(text) RETURNS jsonb RETURN translate($1, '<>', chr(123) || chr(125))::jsonb;
	DO $$ BEGIN
		PERFORM sku_store.create_catalog('products');
		PERFORM sku_store.put_product('products', js('<"_id": "p", "name": "old",
			"skus": [<"sku_id": "a", "attrs": <>, "price": 10, "stock": 6>]>'));
	END $$;
	CREATE TABLE loaded AS SELECT doc::jsonb, sku_store.revision(doc) FROM products;
}

teardown
{
	DROP FUNCTION js;
	DROP TABLE loaded;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session buyer
setup			{ BEGIN; }
step sell		{ SELECT outcome, stock FROM sku_store.decrement_stock('products', 'p', 'a', 4); }
step sold		{ COMMIT; }

session editor
step begin		{ BEGIN; }
step snapshot	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM products; }
step save		{ SELECT outcome FROM loaded, sku_store.put_product('products', doc || js('<"name": "new">'), revision); }
step reprice	{ SELECT modified_count FROM sku_store.update_one('products', js('<"_id": "p">'), js('<"$mul": <"skus.$[].price": 2>>')); }
step guarded	{ SELECT matched_count FROM sku_store.update_one('products', js('<"_id": "p", "skus.stock": <"$gte": 3>>'), js('<"$inc": <"skus.$.stock": -3>>')); }
step unguarded	{ SELECT matched_count FROM sku_store.update_one('products', js('<"skus.sku_id": "a">'), js('<"$inc": <"skus.$.stock": -3>>')); }
step commit		{ COMMIT; }
step show		{ SELECT doc ->> 'name' AS name, doc['skus'][0]['price'] AS price, doc['skus'][0]['stock'] AS stock, version FROM products; }

# A stale copy brings back no sold units, and a sale is no conflict.
permutation sell save sold show
permutation begin save sell commit sold show

permutation sell reprice sold show
permutation begin reprice sell commit sold show

# The filter is tested again on the locked row.
permutation sell guarded sold show
permutation sell unguarded sold show
permutation snapshot sell guarded sold commit show
