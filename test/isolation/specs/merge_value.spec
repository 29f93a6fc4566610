# A merge misses no SKU, loses no unit, and gives way rather than deadlock.

setup
{
	SELECT sku_store.define_attr('tint', ARRAY['gray', 'grey', 'black']);
	SELECT sku_store.create_catalog('tinted');
	CREATE FUNCTION put(id text, tint text, price int = 5) RETURNS text
	RETURN (sku_store.put_product('tinted', jsonb_build_object('_id', id, 'skus',
		jsonb_build_array(jsonb_build_object('sku_id', 's', 'price', price, 'stock', 9,
			'attrs', jsonb_build_object('tint', tint)))))).outcome;
	SELECT put('a', 'gray'), put('b', 'gray'), put('c', 'black');
}
teardown
{
	SET client_min_messages = warning;
	DROP FUNCTION put;
	SELECT sku_store.drop_catalog('tinted');
	DROP TYPE sku_store.enum_tint;
}

session merger
setup { SET deadlock_timeout = '100ms'; }
step m_begin { BEGIN; }
step m_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step m_impatient { BEGIN; SET LOCAL lock_timeout = '50ms'; }
step m_merge { SELECT sku_store.merge_value('tint', 'gray', 'grey'); }
step m_commit { COMMIT; }
step m_rollback { ROLLBACK; }
step m_show
{
	SELECT id, sku -> 'attrs' ->> 'tint' AS tint, sku -> 'stock' AS stock, sku -> 'price' AS price
	FROM tinted, jsonb_array_elements(doc -> 'skus') AS sku ORDER BY id;
}

session shop
setup { BEGIN; }
step s_snapshot { SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step s_create { SELECT put('d', 'gray'); }
step s_recolor { SELECT put('c', 'gray'); }
step s_reprice { SELECT put('a', 'gray', 6); }
step s_other { SELECT put('c', 'black', 6), put('e', 'black'); }
step s_edit
{
	SELECT modified_count FROM sku_store.update_one('tinted',
		jsonb_build_object('_id', 'a', 'skus.attrs.tint', 'gray'),
		jsonb_build_object('$set', jsonb_build_object('skus.$.price', 7)));
}
step s_import
{
	SELECT sku_store.import('tinted', E'product_id,sku,tint,price,stock\nd,s,Gray,5,unlimited') -> 'created' AS created;
}
step s_count
{
	SELECT sku_store.count_products('tinted', jsonb_build_object('skus.attrs.tint', 'gray'));
}
step s_edit_all
{
	SELECT modified_count FROM sku_store.update_many('tinted',
		jsonb_build_object('skus.attrs.tint', 'gray'),
		jsonb_build_object('$set', jsonb_build_object('skus.$.price', 7)));
}
step s_sell_a { SELECT outcome FROM sku_store.decrement_stock('tinted', 'a', 's'); }
step s_sell_b { SELECT outcome FROM sku_store.decrement_stock('tinted', 'b', 's'); }
step s_sell_c { SELECT outcome FROM sku_store.decrement_stock('tinted', 'c', 's'); }
step s_define { SELECT sku_store.define_value('tint', 'gray', aliases => ARRAY['gris']); }
step s_commit { COMMIT; }

# A SKU that is not yet committed is waited for.
permutation s_create m_merge s_commit m_show
permutation s_recolor m_merge s_commit m_show

# One that comes later waits, and gets the value as it then is.
permutation m_begin m_merge s_create m_commit s_commit m_show
permutation m_begin m_merge s_create m_rollback s_commit m_show
permutation s_snapshot m_begin m_merge s_import m_commit s_commit m_show
permutation m_begin m_merge s_reprice m_commit s_commit m_show
permutation m_begin m_merge s_edit m_commit s_commit m_show

# A search or an update that began before the merge committed misses nothing.
permutation s_snapshot s_count m_merge s_count s_commit
permutation m_begin m_merge s_edit_all m_commit s_commit m_show

# Other products are not held up, and a sale that waits is made.
permutation m_begin m_merge s_sell_c s_other s_sell_a m_commit s_commit m_show

# The shop holds what the merge needs, and then asks for what the merge had taken.
permutation s_sell_b m_merge s_sell_a(*) s_create s_define s_commit m_show

# An old snapshot must not hide a SKU, and the caller's lock_timeout holds.
permutation m_snapshot s_create s_commit m_merge m_commit m_show
permutation s_sell_b m_impatient m_merge(*) m_commit s_commit m_show
