\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
CREATE VIEW statuses AS
SELECT id, jsonb_path_query_array(doc, '$.skus.status') FROM products ORDER BY id;

-- What a file does not sell is not put on sale.  Each id names the right result.
SELECT * FROM fresh($$
{"_id": "off 1", "price": 3, "stock": 2, "status": "off_shelf"}
{"_id": "off 2", "status": "Draft", "variants": [{"sku": "a", "price": 1}]}
{"_id": "off 3", "variants": [{"sku": "a", "price": 1, "isActive": false}]}
{"_id": "off 4", "active": false, "variants": [{"sku": "a", "price": 1, "status": "active"}]}
{"_id": "off 5", "published": true, "isActive": false, "price": 1}
{"_id": "out 1", "price": 3, "status": "Sold out"}
{"_id": "out 2", "price": 3, "inStock": false}
{"_id": "in 1", "price": 3, "stock": 2, "inStock": false}
{"_id": "in 2", "active": false, "skus": [{"sku_id": "a", "price": 1, "status": "in_stock"}]}
$$) AS line WHERE line ~ 'products, |^error|off_shelf';
TABLE statuses;

-- The report says so in each format.
SELECT * FROM fresh($${"handle": "off", "published_at": null,
    "variants": [{"option1": "Default Title", "price": "1.00", "available": true}]}$$) AS line
WHERE line ~ 'off_shelf';
SELECT * FROM fresh(E'id,price,stock,published\noff,1,1,no') AS line WHERE line ~ 'off_shelf';
