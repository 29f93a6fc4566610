\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/feeds.sql
\i test/fixtures/mapping.sql
\set count '{"stock": "on_hand"}'

-- A count changes only the count, and takes a price only from "price".
SELECT merge(E'sku,status\nT-M,off_shelf');
SELECT merge(E'sku,name,unit price,in stock,status,stock\nT-S,Small shirt,8,yes,,2\nT-M,Shirt,8,yes,active,1', :'count');
SELECT merge(E'sku,price,stock\nM-1,13,3', :'count');
SELECT merge('{"_id": "tee", "skus": [{"sku_id": "T-S", "stock": 2, "on_hand": 0}]}', :'count');
SELECT merge('{"sku": "M-1", "name": "Beaker", "on_hand": 4}', :'count');
SELECT merge('{"sku": "M-1", "name": "Beaker", "bay": "C"}');
TABLE listing;

-- Quantities are never dropped in silence, nor is "sold out".
CALL open_shop();
SELECT merge(E'sku,stock\nT-S,4');
SELECT merge(E'sku,name,stock\nT-S,Tee,5');
SELECT merge(E'sku,price\nT-S,4', :'count');
SELECT merge(E'sku,status\nT-S,out_of_stock');

-- A number starts the tracking, and a blank does not end it.
SELECT merge('{"sku": "M-1", "stock": null}', '{"stock": "replace"}');
SELECT merge(E'sku,stock\nM-1,0');
SELECT load(E'id,sku,price,stock,available\nmug,M-1,12,,yes', '{"stock": "replace"}');

-- A new code beside the same attributes is a rename.
SELECT merge(E'product_id,sku,size\ntee,TEE-S,S');
TABLE offers;

-- A stale row is left out whole.
CALL open_shop();
SELECT configure_catalog('products', '{"ledger": true}') -> 'ledger';
SELECT :'count'::jsonb || jsonb_build_object('counted_at', clock_timestamp()) AS earlier \gset
SELECT merge(E'sku,price,stock\nT-S,25,4', :'count');
SELECT merge(E'sku,price,stock\nT-S,20,9\nT-M,21,6', :'earlier');

-- Sale prices: dates make a window, and the regular price is kept.
CALL open_shop();
SELECT merge(E'sku,sale_price\nT-S,15\nT-M,30');
SELECT merge(E'sku,sale_price\nT-S,17');
SELECT merge(E'sku,sale_price,sale_ends\nT-M,15,2999-12-31');
SELECT merge(E'sku,price\nT-M,22');
TABLE offers;
SELECT follow(E'id,price,stock,sale_price,sale_starts\nnext,20,1,15,2099-03-01');
SELECT follow(E'id,价格,库存,促销价,促销开始时间\nnext,20,1,15,2099年3月1日 10:00');
SELECT follow(E'id,price,stock,sale_price,sale_start,sale_end\nnext,20,1,15,01/02/2099,14/02/2099');
SELECT follow(E'id,price,stock,sale_price,sale_start\nnext,20,1,15,01/02/2099');

-- Only the file, or the caller, leaves a new SKU untracked.
\set blanks 'id,price,stock,status\nblank,1,,\nactive,1,,active\nexported,1,,in_stock\nworded,1,,sold out\nendless,1,Unlimited,'
SELECT follow(:'blanks');
SELECT follow(:'blanks', '{"untracked": true}');
SELECT follow(E'id,price,in stock,stock\ncounted,1,yes,3');
SELECT merge(E'sku,qty\ncounted,Unlimited', :'count');
SELECT follow('{"id": "null", "price": 1, "stock": null}
{"id": "other null", "price": 1, "qty": null}
{"id": "silent", "price": 1}
{"id": "only", "price": 1, "stock": 4, "variants": [{"size": "S"}]}');
SELECT fresh('{"id": "shared", "price": 1, "stock": 4, "variants": [{"size": "S"}, {"size": "M"}]}');

-- Locations are summed for a catalog that has none.
CALL open_shop();
\set wide 'Handle,Title,Option1 Name,Option1 Value,SKU,High Street,Depot (North)\ntee,Tee,Size,S,T-S,1,2\ntee,Tee,Size,M,T-M,0,not stocked'
SELECT merge(:'wide', :'count');
SELECT merge(E'Handle,Title,SKU,HS Code,COO,Store 1,Store 2,Location (B),倉庫\nmug,Mug,M-1,,,1,2,4,8', :'count');

-- Otherwise each is counted by itself.
SELECT configure_catalog('products', '{"locations": ["depot-north", "high-street"]}') -> 'locations';
SELECT merge(:'wide', :'count');
SELECT merge(E'sku,location,on_hand,safety_stock\nM-1,high-street,4,1\nT-M,depot-north,3,\nM-1,depot-north,1,', :'count');
SELECT load(E'id,sku,price,A,B\ncap,C-1,9,2,5', '{"fields": {"stock.high-street": "A", "stock.depot-north": "B"}}');
SELECT sku_id, stock, locations FROM stock_levels('products') ORDER BY 1;
SELECT merge(E'sku,stock\nM-1,4', :'count');
SELECT merge(E'sku,location,stock\nM-1,attic,4', :'count');
SELECT merge(E'sku,location,stock\nM-1,high-street,4', '{"stock": "replace"}');
SELECT merge(E'sku,location,stock\nM-1,high-street,9\nM-1,depot-north,many', :'count'::jsonb || '{"on_error": "skip"}');
