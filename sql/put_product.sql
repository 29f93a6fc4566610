\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
CREATE VIEW stored AS
SELECT id, version, doc ->> 'name' AS name, sku.*
FROM products,
     jsonb_to_recordset(doc -> 'skus') sku(sku_id text, price numeric, stock int, status text);

SELECT * FROM put_product('products', document('p', variant('red/s', 10, 6), variant('red/m')));
SELECT * FROM put_product('products', document('p', variant('red/s', 10.00, 6), variant('red/m')));

-- An editor loads the product at stock 6, a buyer takes 4, and the editor saves.
SELECT doc AS loaded, revision(doc) AS revision FROM products \gset
SELECT outcome FROM decrement_stock('products', 'p', 'red/s', 4);
SELECT outcome FROM decrement_stock('products', 'p', 'red/m', 5);
SELECT * FROM put_product('products', :'loaded'::jsonb || '{"name": "new"}', :'revision');
TABLE stored;

-- A second editor, who loaded the same copy, is stopped.
SELECT * FROM put_product('products', :'loaded'::jsonb || '{"name": "other"}', :'revision');

-- '' means create only, and a revision of a product that is gone conflicts.
SELECT * FROM put_product('products', document('p', variant('red/s')), '');
SELECT * FROM put_product('products', document('q', variant('red/s')), :'revision');
SELECT * FROM put_product('products', document('q', variant('red/s')), '');
DELETE FROM products WHERE id = 'q';

-- An omitted SKU goes, a new one brings its stock, and a stored one needs none.
SELECT outcome FROM put_product('products',
    document('p', variant('red/s', 12, status => 'off_shelf') - 'stock', variant('blue/s', 9, NULL)));
TABLE stored;

-- Only an explicit status leaves off_shelf.  An untracked SKU's is set by hand.
SELECT outcome FROM put_product('products',
    document('p', variant('red/s', 13) - 'status', variant('blue/s', 9, NULL, 'out_of_stock')));
TABLE stored;
SELECT outcome FROM put_product('products',
    document('p', variant('red/s', 13, 0), variant('blue/s', 9, NULL) - 'status'));
TABLE stored;

-- A retired value stays with the SKU that has it, and goes to no other.
SELECT retire_value('color', 'blue');
SELECT outcome FROM put_product('products', document('p', variant('blue/s', 8)));
SELECT outcome FROM put_product('products', document('p', variant('blue/s'), variant('blue/m')));

-- What a revision ignores, and what it does not.
SELECT change, revision(document('p', variant('red/s'))) =
               revision(document('p', variant('red/s') || change)) AS same_revision
FROM (VALUES ('{"stock": 0, "status": "out_of_stock"}'::jsonb), ('{"price": 10.000}'),
             ('{"price": 10.5}'), ('{"status": "off_shelf"}'), ('{"image": null}'),
             ('{"stock": null, "status": "out_of_stock"}')) v(change);

-- Clients keep revisions across upgrades.
SELECT revision(document('p', variant('red/s')) || '{"tags": ["a", true, null, 1.50]}');

-- Expanding the result does not run the call again.
SELECT (put_product('products', document('r', variant('red/s')))).*;

-- A product's own status would take nothing off sale.
SELECT put_product('products', document('r', variant('red/s')) || '{"status": "off_shelf"}');
SELECT put_product('products', document('s', variant('red/s')) || '{"status": "off_shelf"}');
SELECT put_product('products', document('s', variant('red/s') || '{"status": "off_shelf"}')
                               || '{"status": "off_shelf"}');

SELECT put_product('products', NULL);
SELECT put_product('stored', document('p', variant('red/s')));
