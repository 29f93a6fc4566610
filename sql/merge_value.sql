\i test/fixtures/reset.sql
SET search_path = public, sku_store;
\pset format unaligned
\pset tuples_only on

SELECT define_attr('color', '{black,gray,grey,ash,silver}'), define_attr('size', '{s,m}');
SELECT define_value('color', 'gray', 'Stone Gray', '{gris}');
SELECT define_label('color', code, 'zh', '灰色') FROM unnest('{gray,grey}'::text[]) AS code;
SELECT create_catalog('products'), create_catalog('parted', partitions => 2);

-- A product with a SKU of each colour, named after it.
CREATE FUNCTION product(id text, VARIADIC colors text[]) RETURNS jsonb
RETURN (SELECT jsonb_build_object('_id', id, 'skus', jsonb_agg(jsonb_build_object(
            'sku_id', color, 'attrs', jsonb_build_object('color', color),
            'price', 5, 'stock', 9, 'status', 'in_stock')))
        FROM unnest(colors) AS color);
CREATE VIEW skus AS
SELECT id, version, sku ->> 'sku_id' AS sku_id, sku #>> '{attrs,color}' AS color,
       sku -> 'stock' AS stock
FROM (TABLE products UNION ALL TABLE parted) AS p, jsonb_array_elements(doc -> 'skus') AS sku
ORDER BY 1, 3;
CREATE VIEW colors AS
SELECT string_agg(code || CASE WHEN retired THEN '(retired)' ELSE '' END, ' ')
FROM attr_options WHERE attr = 'color';

SELECT put_product('products', product('cap', 'gray', 'black')),
       put_product('products', product('hat', 'grey')),
       put_product('parted', product('bag', 'gray')),
       put_product('parted', product('mug', 'gray', 'grey'));
SELECT outcome FROM place_order('products', 'held',
    '[{"product_id": "cap", "sku_id": "gray", "quantity": 2}]', hold => '1 hour');
CREATE TABLE wishes (attrs attrs, doc product);
INSERT INTO wishes VALUES ('{"color": "gray"}', product('wish', 'gray'));

-- Two SKUs would become equal, and the catalog before theirs stays as it was.
SELECT merge_value('color', 'gray', 'grey');
TABLE skus;
DELETE FROM parted WHERE id = 'mug';

-- It rolls back whole.
BEGIN;
SELECT merge_value('color', 'gray', 'grey');
ROLLBACK;
SELECT normalize_attrs('{"color": "gris"}'), count_products('products', '{"skus.attrs.color": "gray"}');

-- A retired value can be merged, in any spelling.  Ids, stock and orders stay.
PREPARE grays AS
SELECT id FROM products WHERE matches(doc, '{"skus.attrs.color": "Gray"}') ORDER BY id;
EXECUTE grays;
SELECT retire_value('color', 'gray');
SELECT merge_value('Color', 'GRIS', 'Grey');
TABLE skus;
TABLE colors;
EXECUTE grays;
SELECT outcome FROM cancel_order('products', 'held');
SELECT stock FROM skus WHERE (id, sku_id) = ('cap', 'gray');

-- Its code, aliases and labels mean the other value, also a label that both had.
SELECT normalize_attrs(jsonb_build_object('color', spelling))
FROM unnest('{gray,Gris,stone gray,灰色}'::text[]) AS spelling;
SELECT outcome FROM put_product('products', product('cap', 'gray', 'black'));
SELECT modified_count FROM update_one('products', '{"_id": "hat"}',
                                      '{"$set": {"skus.0.attrs.color": "gray"}}');
SELECT * FROM facets('products', '{"skus.attrs.color": "gray"}');
SELECT o.* FROM products, sku_options(doc, '{"color": "gray"}') o WHERE id = 'cap';

-- A migration can run again, but cannot bring the value back by accident.
SELECT define_attr('color', '{gray,grey}'), define_value('color', 'gray', 'Stone Gray', '{gris}'),
       merge_value('color', 'gray', 'grey'), merge_value('color', 'gris', 'grey');
TABLE colors;
SELECT define_value('color', 'gray', 'Another');
SELECT merge_value('color', 'grey', 'gray');
SELECT merge_value('color', 'gray', 'silver');

-- Other tables keep the code, and plain SQL may store it.  A repeat mends the catalogs.
SELECT attrs, normalize_attrs(attrs), o.* FROM wishes, sku_options(doc, '{"color": "grey"}') o;
INSERT INTO products (doc) VALUES (product('old', 'gray'));
SELECT outcome FROM decrement_stock('products', 'old', 'gray');
SELECT code, array_agg(id)
FROM unnest('{gray,grey}'::text[]) AS code,
     find('products', jsonb_build_object('skus.attrs.color', code)) GROUP BY 1 ORDER BY 1;
SELECT code, array_agg(id)
FROM unnest('{gray,grey}'::text[]) AS code,
     find('products', jsonb_build_object('skus.attrs', jsonb_build_object('color', code)))
GROUP BY 1 ORDER BY 1;
SELECT * FROM facets('products', '{"_id": {"$in": ["old", "hat"]}}');
SELECT * FROM check_catalog('products');
SELECT merge_value('color', 'gray', 'grey');
SELECT * FROM check_catalog('products');

-- The target can be merged in turn, which takes such products along.
INSERT INTO products (doc) VALUES (product('older', 'gray'));
SELECT merge_value('color', 'grey', 'ash');
SELECT DISTINCT color FROM skus ORDER BY 1;
SELECT normalize_attrs('{"color": "gray"}'), merge_value('color', 'gray', 'grey');

-- A merged code that is dropped as an alias is a retired value, which can come back.
SELECT drop_alias('color', 'Grey');
TABLE colors;
SELECT count_products('products', '{"skus.attrs.color": "grey"}');
SELECT merge_value('color', 'ash', 'grey');
SELECT define_value('color', 'grey');
SELECT merge_value('color', 'ash', 'grey');
TABLE colors;

-- Bad calls.
SELECT merge_value('color', 'blak', 'grey');
\set VERBOSITY sqlstate
SELECT merge_value('color', 'black', 'black');
SELECT merge_value('color', 'black', 's');
SELECT merge_value('weight', 'black', 'grey');
SELECT merge_value('color', NULL, 'grey');
BEGIN READ ONLY;
SELECT merge_value('color', 'silver', 'black');
ROLLBACK;
\set VERBOSITY default

-- The grant on the function lends no right to a catalog.
CREATE ROLE regress_merchandiser;
CREATE ROLE regress_owner;
ALTER TABLE parted OWNER TO regress_owner;
GRANT SELECT, UPDATE ON products TO regress_merchandiser;
SET ROLE regress_merchandiser;
SELECT merge_value('color', 'black', 'silver');
SELECT record_merge('color', 'black', 'silver');
RESET ROLE;
GRANT EXECUTE ON FUNCTION merge_value TO regress_merchandiser;
SET ROLE regress_merchandiser;
SELECT merge_value('color', 'grey', 'silver');
-- A catalog that lacks the value is no obstacle.
SELECT merge_value('color', 'black', 'silver');
RESET ROLE;

-- Nor may a policy hide a product that has it, or keep it from being updated.
GRANT SELECT, UPDATE ON parted TO regress_merchandiser;
ALTER TABLE parted ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
SELECT define_value('color', 'slate');
SET ROLE regress_merchandiser;
SELECT merge_value('color', 'grey', 'slate');
RESET ROLE;
CREATE POLICY reads ON parted FOR SELECT TO regress_merchandiser USING (true);
SET ROLE regress_merchandiser;
SELECT merge_value('color', 'grey', 'slate');
RESET ROLE;
CREATE POLICY writes ON parted FOR UPDATE TO regress_merchandiser USING (id = 'bag');
CREATE FUNCTION tell_role() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'trigger runs as %', current_user;
    RETURN NULL;
END $$;
CREATE TRIGGER tell AFTER UPDATE ON parted FOR EACH ROW EXECUTE FUNCTION tell_role();
SET ROLE regress_merchandiser;
SELECT merge_value('color', 'grey', 'slate');
RESET ROLE;

-- A superuser lends nothing to the triggers of other roles' catalogs.
SELECT define_value('color', 'coal');
SELECT merge_value('color', 'slate', 'coal');
SELECT DISTINCT color FROM skus ORDER BY 1;

SET client_min_messages = warning;
DROP OWNED BY regress_merchandiser, regress_owner CASCADE;
DROP ROLE regress_merchandiser, regress_owner;
