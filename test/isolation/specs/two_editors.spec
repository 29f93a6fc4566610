# Of two editors who loaded the same revision, or who create the same id, one wins.

# A spec cannot hold braces, so js() reads JSON that has < and > in their place.
setup
{
	CREATE FUNCTION js(text) RETURNS jsonb RETURN translate($1, '<>', chr(123) || chr(125))::jsonb;
	CREATE TABLE loaded AS SELECT js('<"_id": "p", "name": "old",
		"skus": [<"sku_id": "a", "attrs": <>, "price": 10, "stock": 6, "status": "in_stock">]>') AS doc;
	DO $$ BEGIN PERFORM sku_store.create_catalog('products'); END $$;
}

teardown
{
	DROP FUNCTION js;
	DROP TABLE loaded;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session ann
step store			{ INSERT INTO products (doc) SELECT doc FROM loaded; }
step begin			{ BEGIN; }
step ann_saves		{ SELECT outcome, version FROM loaded, sku_store.put_product('products', doc || js('<"name": "ann">'), sku_store.revision(doc)); }
step ann_creates	{ SELECT outcome, version FROM loaded, sku_store.put_product('products', doc || js('<"name": "ann">'), ''); }
step ann_deletes	{ DELETE FROM products; }
step commit			{ COMMIT; }
step rollback		{ ROLLBACK; }

session bob
step bob_saves		{ SELECT outcome, version FROM loaded, sku_store.put_product('products', doc || js('<"name": "bob">'), sku_store.revision(doc)); }
step bob_creates	{ SELECT outcome, version FROM loaded, sku_store.put_product('products', doc || js('<"name": "bob">'), ''); }
step bob_puts		{ SELECT outcome, version FROM loaded, sku_store.put_product('products', jsonb_set(doc, ARRAY['skus', '0', 'stock'], '99') || js('<"name": "bob">')); }
step show			{ SELECT doc ->> 'name' AS name, doc['skus'][0]['stock'] AS stock, version FROM products; }

permutation store begin ann_saves bob_saves commit show
permutation store begin ann_saves bob_saves rollback show
permutation store begin ann_deletes bob_saves commit show

# Two first inserts: the second is a conflict or an update, never a duplicate key.
permutation begin ann_creates bob_creates commit show
permutation begin ann_creates bob_creates rollback show
permutation begin ann_creates bob_puts commit show
