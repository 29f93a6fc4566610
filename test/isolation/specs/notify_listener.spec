# A listening connection hears of each committed change, and of nothing else.

# A spec cannot hold braces, so js() reads JSON that has < and > in their place.
setup
{
	CREATE FUNCTION js(text) RETURNS jsonb RETURN translate($1, '<>', chr(123) || chr(125))::jsonb;
	CREATE TABLE drafts AS SELECT jsonb_build_object('_id', id, 'skus',
		js('[<"sku_id": "a", "attrs": <>, "price": 10, "stock": 6, "status": "in_stock">]')) AS doc
	FROM unnest(ARRAY['p', 'q']) AS id;
	DO $$ BEGIN PERFORM sku_store.create_catalog('products', notify => true); END $$;
	INSERT INTO products (doc) SELECT doc FROM drafts;
}

teardown
{
	DROP FUNCTION js;
	DROP TABLE drafts;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session listener
setup			{ LISTEN sku_store; }
step hear		{ SELECT WHERE false; }
teardown		{ UNLISTEN *; }

session writer
step begin		{ BEGIN; }
step reprice	{ SELECT * FROM sku_store.update_many('products', js('<>'), js('<"$set": <"skus.0.price": 12>>')); }
step sell		{ SELECT outcome FROM sku_store.decrement_stock('products', 'p', 'a'); }
step plain_sql	{ UPDATE products SET doc = doc || js('<"name": "new">') WHERE id = 'q'; }
step delete		{ DELETE FROM products WHERE id = 'q'; }
step put		{ SELECT outcome FROM drafts, sku_store.put_product('products', doc) ORDER BY 1; }
step same_price	{ SELECT * FROM sku_store.update_many('products', js('<>'), js('<"$set": <"skus.0.price": 10>>')); }
step same_doc	{ UPDATE products SET doc = doc; }
step oversell	{ SELECT outcome FROM sku_store.decrement_stock('products', 'p', 'a', 7); }
step turn_off	{ DO $$ BEGIN PERFORM sku_store.alter_catalog('products', notify => false); END $$; }
step commit		{ COMMIT; }
step rollback	{ ROLLBACK; }

permutation begin reprice hear commit hear
permutation sell plain_sql delete put hear

# Silence: a rollback, writes that change nothing, and notify turned off.
permutation begin reprice rollback hear
permutation put same_price same_doc oversell hear
permutation turn_off reprice hear
