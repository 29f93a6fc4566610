# A change of the vocabulary locks no catalog, and at commit it reaches other
# sessions, their open transactions and their cached plans.

setup
{
    -- A spec cannot hold braces.
    CREATE FUNCTION braced(text) RETURNS jsonb IMMUTABLE
        RETURN translate($1, '<>', chr(123) || chr(125))::jsonb;
    SELECT sku_store.define_attr('tint', ARRAY['black']);
    SELECT sku_store.create_catalog('products');
    SELECT sku_store.put_product('products', braced('<"_id": "p", "skus": [
        <"sku_id": "a", "attrs": <"tint": "black">, "price": 1, "stock": 9>]>'));
}
teardown { SELECT sku_store.drop_catalog('products'); DROP TYPE sku_store.enum_tint; DROP FUNCTION braced; }

session editor
setup { BEGIN; }
step add_alias { SELECT sku_store.define_value('tint', 'black', aliases => ARRAY['noir']); }
step add_value { SELECT sku_store.define_value('tint', 'red'); }
step retire { SELECT sku_store.retire_value('tint', 'black'); }
step commit { COMMIT; }

session shop
setup { PREPARE noir AS SELECT id FROM products WHERE sku_store.matches(doc, braced('<"skus.attrs.tint": "noir">')); }
step begin { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step lock { LOCK products; }
step search { EXECUTE noir; }
step count { SELECT sku_store.count_products('products', braced('<"skus.attrs.tint": "noir">')); }
step sell { SELECT outcome, stock FROM sku_store.decrement_stock('products', 'p', 'a'); }
step check_red { SELECT braced('<"tint": "red">')::sku_store.attrs; }
step put_black { SELECT outcome FROM sku_store.put_product('products', braced('<"_id": "q", "skus": [<"sku_id": "a", "attrs": <"tint": "black">, "price": 1, "stock": 1>]>')); }
step end { COMMIT; }
teardown { DEALLOCATE noir; }

permutation search count add_alias search count sell commit search count
permutation begin search count add_alias commit search count end
permutation add_value check_red commit check_red
permutation begin lock sell add_value commit check_red end
permutation search retire commit put_black sell
