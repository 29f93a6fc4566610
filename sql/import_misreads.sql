\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\set SHOW_CONTEXT never
CREATE VIEW offers AS
SELECT string_agg(concat_ws(' ', id, s->>'sku_id', s->'price', s->'stock', s->>'status'), ', ' ORDER BY id)
FROM products, jsonb_array_elements(doc->'skus') AS s;

-- A row that sums others is no SKU.  Beside a code, "Total" is a brand.
SELECT fresh(E'name,price,stock\nA,€10,3\nSubtotal,€10,3\nB,€10,4\nTotal (2 items),€20,7');
TABLE offers;
SELECT fresh(E'brand,sku,price,stock\nShell,6,8,1\nTotal,7,9,2\nShell,8,8,1');
TABLE offers;
SELECT fresh(E'id,name,sku,size,price,stock\na,A,a1,S,10,3\n,,,M,10,4\n,,,,20,7');
SELECT fresh(E'sku,parent_sku,size,price,stock\ntee,tee,,9,7\ntee-s,tee,S,9,3\ntee-m,tee,M,9,4');
SELECT fresh(E'id,sku,size,price,stock\ntee,plain,,9,7\ntee,tee-s,S,9,3\ntee,tee-m,M,9,4');

-- Products without a parent are not each other's variants.
SELECT fresh(E'sku,parent_id,size,price,stock\na,0,S,1,1\nb,0,M,2,2\nc,NULL,S,1,1\nd,7,S,1,1');

-- A plain sheet with WooCommerce's headers
\set sheet 'SKU;Tipo;Preço;Estoque\na;Camisa;10;\nb;Boné;5;3'
SELECT fresh(:'sheet');
SELECT fresh(:'sheet', '{"format": "csv"}');
TABLE offers;

-- Another column may be the stock that is meant.
SELECT fresh(E'id,sku,price,Qty (per carton),Qty (loose),On hand\na,a,10,24,2,3');
TABLE offers;
SELECT fresh(E'id,price,Stock (supplier)\na,10,24');
SELECT fresh(E'id,price,Stock,Available\na,10,10,7');
SELECT fresh(E'id,price,On hand,Free stock\na,10,10,7');
SELECT fresh(E'id,sku,price,On hand,Free stock\na,a,10,10,7', '{"fields": {"stock": "On hand"}}');
TABLE offers;
SELECT sku_store.import('products', E'sku,Qty,New qty\na,10,1', '{"mode": "merge", "stock": "replace"}');
SELECT sku_store.import('products', E'sku,New stock,Current stock\na,4,10', '{"mode": "merge", "stock": "on_hand"}');

-- In a list of changes, a new price is no sale.
SELECT sku_store.import('products', E'sku,Price,New price\na,10,12', '{"mode": "merge"}');
SELECT report(sku_store.import('products', E'sku,Price,New price\na,10,12',
                               '{"mode": "merge", "fields": {"price": "New price", "sku_id": "sku"}}'));
TABLE offers;

-- A quantity outweighs a mark for "untracked", wherever it stands.
SELECT fresh('Token,Item Name,Variation Name,SKU,Price,Current Quantity Pier,New Quantity Pier,Current Quantity Mill
t,A,Regular,a,5,No,,4
u,B,Regular,b,5,4,,No
v,C,Regular,c,5,4,No,No');
TABLE offers;
SELECT fresh('{"id": "a", "sku": "a", "price": 1, "stock": null, "quantity": 4}');
TABLE offers;
SELECT fresh('{"id": "a", "price": 1, "stock": 4, "variants": [{"sku": "s", "size": "S", "stock": null},
                                                               {"sku": "m", "size": "M", "stock": null}]}');

-- Prices in two currencies, and a code that is guarded by a formula
SELECT fresh(E'id,price,currency,stock\na,10,USD,7\nb,1000,JPY,2');
SELECT fresh(E'id,sku,price,currency,stock\n="007",="007",10,USD,7\nb,"=""008""",9,USD,2');
TABLE offers;

-- Availability does not end off_shelf, and a status does.
SELECT fresh(E'id,sku,price,stock,status\na,a,1,3,off_shelf\nb,b,1,,off_shelf');
SELECT report(sku_store.import('products', E'sku,price,in stock\na,2,yes\nb,2,yes', '{"mode": "merge"}'));
TABLE offers;
SELECT report(sku_store.import('products', E'id,sku,price,stock,in stock\na,a,3,5,yes\nb,b,3,,yes', '{"stock": "replace"}'));
TABLE offers;
SELECT report(sku_store.import('products', E'sku,status\na,active', '{"mode": "merge"}'));
TABLE offers;

-- One location's second count does not replace its first.
DELETE FROM products;
SELECT sku_store.configure_catalog('products', '{"shipping": "reported", "locations": ["shop", "depot"]}') -> 'locations';
SELECT fresh(E'id,sku,price,location,stock\na,a,1,Shop,3\na,a,1,shop,4');
SELECT fresh(E'id,sku,price,location,stock\na,a,1,Shop,3\na,a,1,Depot,4');
TABLE offers;

-- A decimal comma in every row is no trailing separator.
SELECT fresh(E'id,sku,price,stock,note\na,a,9,50,3,\nb,b,12,00,4,');
SELECT fresh(E'id,sku,price,stock,\na,a,9,50,3\nb,b,12,00,4');
SELECT fresh(E'id,sku,price,stock\na,a,9.5,50,\nb,b,12,4,');

-- "N/A" joins no rows.
SELECT fresh(E'product_id,sku,size,price,stock\nN/A,a,S,9,5\nN/A,b,M,12,4');

-- 15-03-68 and 27.03.15 have their years last, and 68-03-15 has it first.
SELECT fresh(E'id,sku,price,sale_price,sale_ends,stock\na,a,9,7,15-03-68,5');
SELECT fresh(E'id,sku,price,sale_price,sale_ends,stock\na,a,9,7,68-03-15,5');
SELECT fresh(E'id,sku,price,sale_price,sale_ends,stock\na,a,9,7,27.03.15,5');

-- Beside a quantity, an unknown phrase is asked about, and a number is passed over.
SELECT fresh(E'id,sku,price,stock,availability\na,a,9,5,do not sell\nb,b,9,5,ships in 2 days\nc,c,9,0,not in stock');
SELECT fresh(E'id,sku,price,stock,availability\na,a,9,5,ask the buyer\nb,b,9,5,in stock', '{"on_error": "skip"}');
SELECT fresh(E'id,sku,price,stock,availability\nb,b,9,5,ships in 2 days',
             '{"fields": {"available": {"from": "availability", "values": {"ships in 2 days": "in_stock"}}}}');
SELECT fresh(E'id,sku,price,stock,in stock\nb,b,9,5,5');
SELECT fresh(E'id,sku,price,stock,availability\nb,b,9,5,2027-05-01');

-- What is no SKU is refused before it meets a stored product.
SELECT fresh('{"_id": "a", "skus": [{"sku_id": "a", "attrs": {}, "price": 9, "stock": 5}]}');
SELECT report(sku_store.import('products', '{"_id": "a", "skus": [7]}', '{"mode": "merge"}'));
SELECT report(sku_store.import('products', '{"_id": "a", "variants": [{"sku": "a", "price": 9, "stock": 1}, [7]]}', '{"mode": "replace"}'));
TABLE offers;
