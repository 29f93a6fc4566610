# An import locks products in id order, whatever the file's order, and only those
# that it changes.  It keeps what was sold while it waited.

setup
{
	DO $$ BEGIN PERFORM sku_store.create_catalog('products'); END $$;
	CREATE FUNCTION import(id1 text, id2 text, price int) RETURNS TABLE (created text, updated text, unchanged text)
	LANGUAGE sql AS $$
		SELECT r ->> 'created', r ->> 'updated', r ->> 'unchanged'
		FROM sku_store.import('products', format(E'id,sku,price,stock\n%s,s,%s,5\n%s,s,%2$s,5', id1, price, id2)) r
	$$;
	DO $$ BEGIN PERFORM import('B', 'a', 10); END $$;
}

teardown
{
	DROP FUNCTION import;
	DO $$ BEGIN PERFORM sku_store.drop_catalog('products'); END $$;
}

session shop
setup			{ BEGIN; }
step sell_first	{ SELECT outcome, stock FROM sku_store.decrement_stock('products', 'B', 's', 2); }
step sell_last	{ SELECT outcome, stock FROM sku_store.decrement_stock('products', 'a', 's', 1); }
step add		{ SELECT * FROM import('c', 'd', 30); }
step commit		{ COMMIT; }

session importer
step reprice	{ SELECT * FROM import('a', 'B', 20); }
step repeat		{ SELECT * FROM import('a', 'B', 10); }
step add_too	{ SELECT * FROM import('d', 'c', 40); }
step show		{ SELECT id, doc['skus'][0]['price'] AS price, doc['skus'][0]['stock'] AS stock FROM products ORDER BY id; }

permutation sell_first reprice sell_last commit show
permutation sell_first repeat commit show

# Two first inserts of the same products.
permutation add add_too commit show
