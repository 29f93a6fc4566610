\i test/fixtures/reset.sql
-- With the grants of docs/operations.md, each role can do its job and no more.
CREATE ROLE regress_owner;
CREATE ROLE regress_manager;
CREATE ROLE regress_app;
CREATE ROLE regress_reader;
CREATE ROLE regress_stranger;
GRANT CREATE ON SCHEMA public TO regress_owner;
GRANT EXECUTE ON FUNCTION sku_store.define_attr, sku_store.define_value,
    sku_store.retire_value TO regress_manager;
SELECT sku_store.define_attr('color', '{black}');

SET ROLE regress_owner;
SELECT sku_store.create_catalog('products');
SELECT sku_store.configure_catalog('products', '{"ledger": true}') -> 'ledger' AS ledger;
GRANT SELECT ON products TO regress_reader;
GRANT SELECT, UPDATE ON products TO regress_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON products TO regress_manager;
\set skus '"skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 9}]'
\set lines '[{"product_id": "p", "sku_id": "a", "quantity": 1}]'
SELECT outcome FROM sku_store.put_product('products', ('{"_id": "p", ' || :'skus' || '}')::jsonb);
SELECT outcome FROM sku_store.place_order('products', 'old', :'lines', hold => '1 hour');
RESET ROLE;

-- Runs a statement as a role, and undoes it.
CREATE FUNCTION may(role text, statement text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('role', 'regress_' || role, true);
    EXECUTE statement;
    RAISE SQLSTATE 'UNDO1';
EXCEPTION
    WHEN SQLSTATE 'UNDO1' THEN RETURN true;
    WHEN insufficient_privilege THEN RETURN false;
END
$$;

SET search_path = public, sku_store;
SELECT job, (SELECT string_agg(role, ' ')
             FROM unnest('{owner,manager,app,reader,stranger}'::text[]) AS role
             WHERE may(role, format(statement, :'lines', '{"_id": "q", ' || :'skus' || '}',
                                    '{"_id": "q", ' || replace(:'skus', '{}', '{"fit": "slim"}') || '}'))
            ) AS allowed
FROM (VALUES
    ('attr_options', $$SELECT * FROM attr_options$$),
    ('find', $$SELECT * FROM find('products', '{}', '{"skus.price": 1}')$$),
    ('count_products', $$SELECT count_products('products')$$),
    ('facets', $$SELECT * FROM facets('products')$$),
    ('export', $$SELECT * FROM export('products')$$),
    ('get_order', $$SELECT get_order('products', 'old')$$),
    ('stock_history', $$SELECT * FROM stock_history('products', 'p')$$),
    ('stock_levels', $$SELECT * FROM stock_levels('products')$$),
    ('check_catalog', $$SELECT * FROM check_catalog('products')$$),
    ('decrement_stock', $$SELECT decrement_stock('products', 'p', 'a', 1, 'r')$$),
    ('flash_decrement', $$CALL flash_decrement('products', 'p', 'a')$$),
    ('increment_stock', $$SELECT increment_stock('products', 'p', 'a')$$),
    ('set_stock', $$SELECT set_stock('products', 'p', 'a', 3)$$),
    ('place_order', $$SELECT place_order('products', 'new', %1$L)$$),
    ('replay an order', $$SELECT place_order('products', 'old', %1$L, '1 hour')$$),
    ('confirm_order', $$SELECT confirm_order('products', 'old')$$),
    ('cancel_order', $$SELECT cancel_order('products', 'old')$$),
    ('expire_holds', $$SELECT expire_holds('products')$$),
    ('update_many', $$SELECT update_many('products', '{}', '{"$set": {"a": 1}}')$$),
    ('put_product', $$SELECT put_product('products', %2$L)$$),
    ('import', $$SELECT import('products', %2$L)$$),
    ('delete a product', $$DELETE FROM products$$),
    ('purge_history', $$SELECT purge_history('products', '1 day')$$),
    ('define_value', $$SELECT define_value('color', 'red')$$),
    ('retire_value', $$SELECT retire_value('color', 'black')$$),
    ('import with learn', $$SELECT import('products', %3$L, '{"learn": true}')$$),
    ('read the orders table', $$SELECT * FROM products_orders$$),
    ('create_catalog', $$SELECT create_catalog('more')$$),
    ('alter_catalog', $$SELECT alter_catalog('products', 5, notify => true)$$),
    ('drop_catalog', $$SELECT drop_catalog('products')$$),
    ('edit an enum', $$ALTER TYPE enum_color ADD VALUE 'red'$$),
    ('edit a label', $$UPDATE vocabulary_terms SET label = 'x'$$)
) AS jobs (job, statement);

DROP OWNED BY regress_owner, regress_manager, regress_app, regress_reader;
DROP ROLE regress_owner, regress_manager, regress_app, regress_reader, regress_stranger;
