-- A shop, in calls that every version has.  test/t/upgrade.pl lets each release store it,
-- and then each file of shop/.
SELECT sku_store.define_attr('color', '{black,gray,grey,藏青色}', 'Colour', '{颜色}');
SELECT sku_store.define_attr('size', '{s,l,xl}');
SELECT sku_store.define_value('size', 'm', 'Medium', '{中}', before => 'l');
SELECT sku_store.retire_value('size', 'xl');

SELECT sku_store.create_catalog('products', max_skus => 200, notify => true);
SELECT sku_store.create_catalog('parted', filter_fields => '{brand}', partitions => 2);

SELECT sku_store.put_product(catalog, jsonb_build_object(
    '_id', 'p' || n, 'name', 'Shirt ' || n || ' 衬衫', 'brand', 'b' || n % 2,
    'skus', jsonb_build_array(
        jsonb_build_object('sku_id', 'p' || n || '-a', 'price', n + 0.99, 'stock', 10,
                           'attrs', '{"color": "black", "size": "m"}'::jsonb),
        jsonb_build_object('sku_id', 'p' || n || '-b', 'price', n * 2, 'stock', n % 3,
                           'attrs', '{"color": "gray"}'::jsonb))))
FROM generate_series(1, 8) AS n, unnest('{products,parted}'::regclass[]) AS catalog;

SELECT sku_store.decrement_stock(catalog, 'p1', 'p1-a', 2, 'request-1'),
       sku_store.place_order(catalog, 'paid',
           '[{"product_id": "p2", "sku_id": "p2-a", "quantity": 3}]'),
       sku_store.place_order(catalog, 'held',
           '[{"product_id": "p3", "sku_id": "p3-a", "quantity": 4}]', hold => '50 years')
FROM unnest('{products,parted}'::regclass[]) AS catalog;

CREATE VIEW cheapest AS
SELECT id, price FROM sku_store.find('products', '{}', '{"skus.price": 1}', 2);
GRANT SELECT ON products, cheapest TO regress_merchandiser;
GRANT EXECUTE ON FUNCTION sku_store.define_attr, sku_store.define_value,
    sku_store.retire_value TO regress_merchandiser;
