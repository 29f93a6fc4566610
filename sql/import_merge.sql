\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/feeds.sql

-- Without a mode, nothing is lost.  "replace" names what a product loses, beforehand too.
\set one_row '''product_id,sku,price,stock\ntee,T-S,21,9'''
\set replace '{"mode": "replace"}'
SELECT load(:one_row);
SELECT load(E'product_id,sku,price\ntee,T-S,21\ntee,T-M,21', '{"on_error": "skip"}');
SELECT load(:one_row, '{"mode": "replace", "dry_run": true}');
SELECT import('products', :one_row, '{"mode": "replace", "dry_run": true}')
       = import('products', :one_row, :'replace');
SELECT import('products', :one_row, :'replace')->'removed_skus';
TABLE listing;

-- A field that only moves between a product and its SKUs is not lost.
CALL open_shop();
SELECT load('product_id,name,sku,size,price,weight
tee,Tee,T-S,s,20,1
tee,Tee,T-M,m,20,2');

-- "merge" changes only what the file has, and blank cells say nothing.
CALL open_shop();
SELECT merge(:one_row, '{"stock": "replace", "dry_run": true}');
SELECT merge(:one_row, '{"stock": "replace"}');
SELECT merge('product_id,name,sku,price,stock,status,barcode
tee,,T-S,,,,
tee,,T-M,,,,', '{"stock": "replace"}');
TABLE listing;

-- Attributes, new SKUs, and rows without a code
CALL open_shop();
SELECT merge('product_id,sku,Colour,Size,price,stock
tee,T-S,Red,,,
tee,T-L,Red,L,22,4
cap,C-1,Red,,9,1', '{"learn": true}');
SELECT merge(E'product_id,size,price\ntee,M,18');
SELECT merge(E'product_id,name,material\ntee,Plain tee,cotton');
SELECT merge(E'product_id,price\ntee,15');
SELECT merge(E'product_id,stock\nmug,4\ntee,4', '{"stock": "replace", "on_error": "skip"}');
SELECT merge('product_id,sku,size,price
tee,T-X,,5
tee,T-XS,xs,
hat,H-1,,', '{"learn": true, "on_error": "skip"}');
TABLE listing;

-- A free field goes to the product only if it holds for all of its SKUs.
CALL open_shop();
SELECT merge(E'product_id,sku,weight\ntee,T-S,0.2');
SELECT merge(E'product_id,sku,weight\ntee,T-S,0.3\ntee,T-M,0.3');
SELECT merge(E'product_id,sku,weight\ntee,T-S,0.25');
SELECT merge(E'product_id,sku,weight\ntee,T-S,0.4\ntee,T-M,0.4');
TABLE listing;

-- JSON, where objects merge and arrays are replaced
CALL open_shop();
SELECT merge('{"_id": "tee", "name": null, "tags": ["a", "b"], "box": {"w": 1, "h": 2}}');
SELECT merge('{"_id": "tee", "tags": ["c"], "box": {"h": 3},
               "skus": [{"sku_id": "T-M", "stock": null}]}', '{"stock": "replace"}');
SELECT merge('[{"sku": "T-S", "price": 19}, {"sku_id": "M-1", "stock": 2}]',
             '{"stock": "replace"}');
TABLE listing;

-- A file of codes
CALL open_shop();
SELECT merge(E'sku,price,stock\nT-S,21,9\nM-1,13,0\nT-M,20,7', '{"stock": "replace"}');
SELECT merge(E'SKU;Qty\nT-M;1', '{"stock": "replace"}');
SELECT merge(E'sku,name,price\nT-S,Tee,"22,50"');
SELECT id, version FROM products ORDER BY id;
SELECT put_product('products', '{"_id": "jug", "skus": [
    {"sku_id": "M-1", "attrs": {}, "price": 1, "stock": 1}]}');
\set bad_rows '''sku,stock\nT-S,1\nT-Z,1\nM-1,1\n,1\nT-S,2'''
SELECT merge(:bad_rows, '{"stock": "replace"}');
SELECT merge(E'sku,stock\nT-Z,1\nT-M,2', '{"stock": "replace", "on_error": "skip"}');
TABLE shelf;

-- Without "merge", such a file is refused, unless its codes are new.
CALL open_shop();
SELECT load(E'sku,price,stock\nT-S,21,9');
SELECT load(E'sku,stock\nT-S,9');
SELECT load(E'sku,price,stock\nN-1,21,9');
SELECT load(E'sku,price,stock\nN-1,22,9');
SELECT load(E'sku,name,price,stock\nT-S,Small tee,21,1', '{"dry_run": true}');

-- What the file does not mention stays off the shelf.
CALL open_shop();
SELECT merge(E'sku,status\nT-S,off_shelf');
SELECT merge(E'Handle,Variant SKU,Variant Price\ntee,T-S,25');
TABLE shelf;

-- Policies hide a code as they hide its product.
CREATE ROLE regress_seller;
GRANT SELECT, UPDATE ON products TO regress_seller;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY only_mug ON products USING (id = 'mug');
SET ROLE regress_seller;
SELECT merge(E'sku,stock\nT-M,1\nM-1,1', '{"stock": "on_hand", "on_error": "skip"}');
RESET ROLE;
DROP OWNED BY regress_seller;
DROP ROLE regress_seller;

-- Two spellings of one attribute must agree.
CALL open_shop();
SELECT merge('{"_id": "tee", "skus": [{"sku_id": "T-S", "attrs": {"size": "s", "SIZE": "m"}}]}');

-- An export is unchanged, though a sale came in between; an edit of it is not.
SELECT string_agg(line, E'\n') AS saved FROM export('products') line \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'T-S', 1);
SELECT load(:'saved');
SELECT load(replace(:'saved', '"Tee"', '"Top"'));
TABLE shelf;

SELECT merge('', '{"mode": "add"}');
SELECT merge('', '{"mdoe": "merge"}');
