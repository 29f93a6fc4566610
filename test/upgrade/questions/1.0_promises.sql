-- Shipping is as it was, and old orders are tied to their SKUs.
SELECT configure_catalog(:'catalog') ->> 'shipping';
SELECT stock, held, unshipped, on_hand FROM stock_levels(:'catalog') WHERE sku_id = 'p3-a';
UPDATE :catalog SET doc = jsonb_set(doc, '{skus,0,sku_id}', '"renamed"') WHERE id = 'p3';
SELECT outcome, lines -> 0 -> 'sku_id', lines -> 0 -> 'stock' FROM release_hold(:'catalog', 'held');

-- The stored document is the same product again, and a namesake is not.
WITH old AS (DELETE FROM :catalog WHERE id = 'p2' RETURNING id, doc)
INSERT INTO :catalog (id, doc) TABLE old;
SELECT lines -> 0 -> 'stock' FROM cancel_order(:'catalog', 'paid',
    '[{"product_id": "p2", "sku_id": "p2-a", "quantity": 1}]', 'one back');
DELETE FROM :catalog WHERE id = 'p2';
SELECT outcome FROM put_product(:'catalog',
    '{"_id": "p2", "skus": [{"sku_id": "p2-a", "attrs": {}, "price": 1, "stock": 1}]}');
SELECT lines -> 0 ->> 'outcome' FROM cancel_order(:'catalog', 'paid');
