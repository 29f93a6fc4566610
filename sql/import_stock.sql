\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/feeds.sql
\set count '''{"stock": "on_hand"}'''
CREATE FUNCTION hold(order_id text, sku_id text, quantity int) RETURNS text
RETURN (SELECT outcome FROM place_order('products', order_id, jsonb_build_array(
    jsonb_build_object('product_id', 'tee', 'sku_id', sku_id, 'quantity', quantity)), '1 hour'));
CREATE FUNCTION sell(sku_id text, quantity int) RETURNS text
RETURN (SELECT outcome FROM decrement_stock('products', 'tee', sku_id, quantity));
CREATE FUNCTION cancel(order_id text) RETURNS text
RETURN (SELECT lines->0->>'outcome' FROM cancel_order('products', order_id));
CREATE FUNCTION tee(small text) RETURNS text
RETURN format(E'product_id,name,weight,size,price,sku,stock\ntee,Tee,0.2,s,20,%s\n'
              'tee,Tee,0.2,m,20,T-M,7', small);

-- Held units are on the shelf, and not for sale, in either mode.
SELECT hold('h1', 'T-S', 5);
SELECT merge(E'sku,stock\nT-S,5', :count);
SELECT load(tee('T-S,5'), :count);
SELECT sell('T-S', 1), cancel('h1');
TABLE shelf;

-- A count below them leaves a shortfall, which other imports keep.
SELECT hold('h2', 'T-S', 5);
SELECT merge(E'sku,stock\nT-S,3', '{"stock": "on_hand", "dry_run": true}');
SELECT merge(E'sku,stock\nT-S,3', :count);
SELECT merge(E'sku,price\nT-S,20', '{"stock": "replace"}');
SELECT load(tee('T-S,0'));
SELECT load(tee('T-S,'), :count);
SELECT cancel('h2');
TABLE shelf;

-- A late count brings back no sold unit, and an older one changes nothing.
CALL open_shop();
SELECT merge(E'sku,stock\nT-S,5', jsonb_build_object('stock', 'on_hand', 'counted_at', now()));
SELECT configure_catalog('products', '{"ledger": true}')->'ledger';
SELECT jsonb_build_object('stock', 'on_hand', 'counted_at', clock_timestamp()) AS earlier \gset
SELECT jsonb_build_object('stock', 'on_hand', 'counted_at', clock_timestamp()) AS later \gset
SELECT sell('T-S', 2);
SELECT merge(E'sku,stock\nT-S,9', :'later'::jsonb || '{"dry_run": true}');
SELECT merge(E'sku,stock\nT-S,5', :'later');
SELECT merge(E'sku,stock\nT-S,5', :'later');
SELECT merge(E'sku,stock\nT-S,9\nT-M,6', :'earlier');
SELECT load(tee('T-S,8'), '{"stock": "replace"}');
SELECT load(E'product_id,sku,price,stock\ncap,C-1,9,4', :'later');
SELECT sku_id, change, stock, reason FROM stock_history('products', 'tee');
SELECT sku_id, change, stock, reason FROM stock_history('products', 'cap');
SELECT * FROM check_catalog('products');

-- A missing column says nothing of the stock.
CALL open_shop();
SELECT sell('T-S', 5);
SELECT load(E'product_id,name,weight,sku,size,price\ntee,Tee,0.2,T-S,s,20\ntee,Tee,0.2,T-M,m,20',
            '{"stock": "replace"}');
SELECT load('{"_id": "mug", "skus": [{"sku_id": "M-1", "price": 12}]}', '{"stock": "replace"}');
SELECT sell('T-S', 500);
TABLE shelf;

-- A code that is typed in later renames its SKU.  One that is rubbed out changes nothing.
DELETE FROM products;
SELECT load(tee(',5'));
SELECT hold('h3', 'tee_s', 5);
SELECT load(tee('T-S,5'));
SELECT load(replace(tee('T-S,5'), 'T-M', ''));
TABLE shelf;
SELECT cancel('h3');
SELECT merge(E'product_id,sku,price\ntee,T-S,21');
TABLE listing;

-- A product that is published again is on sale again.
CREATE FUNCTION mug(more jsonb) RETURNS text
RETURN ('{"id": "mug", "variants": [{"sku": "M-1", "price": 12, "stock": 3}]}' || more)::text;
CREATE FUNCTION status_after(data text) RETURNS text LANGUAGE sql AS $$
    SELECT import('products', data, '{"mode": "replace"}');
    SELECT doc #>> '{skus,0,status}' FROM products WHERE id = 'mug';
$$;
SELECT field, status_after(mug(jsonb_build_object(field, no))),
       status_after(mug(jsonb_build_object(field, yes)))
FROM (VALUES ('active', 'false'::jsonb, 'true'::jsonb), ('published', 'false', 'true'),
             ('status', '"draft"', '"active"')) AS flags (field, no, yes);
SELECT field, status_after(format(E'id,sku,price,%s\nmug,M-1,12,%s', field, no)),
       status_after(format(E'id,sku,price,%s\nmug,M-1,12,%s', field, yes))
FROM (VALUES ('active', 'false', 'true'), ('published', 'no', 'yes'),
             ('status', 'draft', 'active')) AS flags (field, no, yes);

-- "keep" says when it passes over a quantity.
CALL open_shop();
SELECT string_agg(line, E'\n') AS exported FROM export('products', 'csv') AS line \gset
SELECT load(:'exported');
SELECT load(replace(:'exported', ',20,5,', ',20,50,'));
SELECT merge(E'sku,stock\nT-S,50\nT-M,50');
TABLE shelf;

-- Shopify keeps the quantities of several locations in a file of their own.
DELETE FROM products;
SELECT load('Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Price
wax,Board wax,Title,Default Title,W-1,shopify,6
sock,Sock,Size,S,,shopify,3
sock,,,M,,shopify,3');
\set variant 'Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,'
\set states 'Location,Bin name,Incoming (not editable),Unavailable (not editable),Committed (not editable),Available (not editable),On hand (current),On hand (new)'
SELECT load(:'variant' || :'states' || E'\nwax,Wax,Title,Default Title,W-1,,,Shop,,0,0,0,5,5,');
SELECT merge(:'variant' || :'states' || E'\nwax,Wax,Title,Default Title,W-1,,,Shop,,0,0,0,5,5,');
SELECT merge(:'variant' || :'states' || '
wax,Wax,Title,Default Title,W-1,,,Shop,,9,0,0,5,5,
sock,Sock,Size,S,,,,Shop,A1,0,1,2,4,7,
wax,Wax,Title,Default Title,W-1,,,Depot,,0,0,0,1,1,20
sock,Sock,Size,S,,,,Depot,,not stocked,not stocked,not stocked,not stocked,not stocked,
sock,Sock,Size,M,,,,Depot,,0,0,0,2,2,', :count);
SELECT merge(:'variant' || 'Shop,"Depot, north"
wax,Wax,Title,Default Title,W-1,3404,DE,1,2
sock,Sock,Size,S,,,,not stocked,3
sock,Sock,Size,M,,,,,', :count);
SELECT merge(:'variant' || 'Location,Available
wax,Wax,Title,Default Title,W-1,,,Shop,1
wax,Wax,Title,Default Title,W-1,,,Shop,1
sock,Sock,Size,L,,,,Shop,1
hat,Hat,Size,S,H-S,,,Shop,1
cap,Cap,Size,S,C-S,,,Shop,1.5', :count);
TABLE listing;

SELECT merge(E'sku,stock\nW-1,1.5', :count);
SELECT merge('', '{"counted_at": "2026-01-01"}');
SELECT merge('', '{"stock": "on_hand", "counted_at": 5}');
SELECT merge('', '{"stock": "on_hand", "counted_at": ""}');
SELECT merge('', '{"stock": "on_hand", "counted_at": "some day"}');
