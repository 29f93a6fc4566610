\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
INSERT INTO products (doc) VALUES
    (document('P', variant('red/s'), variant('red/m', 20, 0), variant('red/l', 30))
     || '{"brand": "acme", "tags": ["new", "sale", "new"], "weight": 2}'),
    (document('Q', variant('red/s'), variant('blue/xl', 40))
     || '{"brand": "zeta", "tags": ["sale"], "weight": 2.0}');

-- Products are counted, not SKUs.
SELECT * FROM facets('products');

-- With red chosen there is no xl, and blue is still offered.
SELECT * FROM facets('products', '{"skus.attrs.color": "red"}');
SELECT * FROM facets('products', '{"skus": {"$elemMatch": {"attrs.colour": "Red", "status": "in_stock"}}}',
                     '{skus.attrs.Colour,skus.attrs.size,skus.status}');

-- Product fields, indexed or not, and a filter that needs the documents.
SELECT * FROM facets('products', '{"brand": "zeta"}', '{brand,tags,weight,brand}');
SELECT * FROM facets('products', '{"skus": {"$elemMatch": {"stock": {"$gt": 0}, "price": {"$gte": 20}}}}');

-- Values come in display order, with their labels.
SELECT define_value('color', 'blue', 'Deep blue', before => 'red');
SELECT * FROM facets('products', fields => '{skus.attrs.color}');

SELECT facets('products', fields => '{skus.attrs.flavour}');
SELECT facets('products', fields => '{NULL}');
SELECT facets('products', fields => '{skus._sku_store.held}');

-- The option picker
\set shirt 'document(''p'', variant(''red/s''), variant(''red/m'', 10, 0), variant(''blue/m''), variant(''blue/l'', status => ''off_shelf''))'
SELECT * FROM sku_options(:shirt);
SELECT * FROM sku_options(:shirt) EXCEPT SELECT * FROM sku_options(:shirt, NULL);
SELECT * FROM sku_options(:shirt, '{"Colour": "Red", "size": null}');
SELECT * FROM sku_options(:shirt, '{"color": "red", "size": "m"}');
SELECT * FROM sku_options(:shirt, '{"color": "no such colour"}') WHERE availability <> 'none';
SELECT * FROM sku_options(:shirt, '{"flavour": "mint"}');
