\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
-- A plain sheet.  What all SKUs share goes on the product.
SELECT $$product_id,name,sku_id,color,price,stock,weight,shelf,barcode
p1,Café 杯,a,Red,1234.50,1200,0.5,007,0123
p1,Café 杯,b,Blue,12.5,0,0.5,B2,0123
p2,'90s 26" wheel,c,,7,3,,,
$$ AS clean \gset
SELECT fresh(:'clean');
TABLE listing;

-- The same file as people save it.
CREATE FUNCTION utf16(data text, big_endian bool) RETURNS bytea LANGUAGE sql AS $$
    SELECT string_agg(CASE WHEN big_endian THEN unit
                           ELSE substr(unit, 2) || substr(unit, 1, 1) END, '' ORDER BY n)
    FROM string_to_table(data, NULL) WITH ORDINALITY AS t (c, n),
         substr(int4send(ascii(c)), 3) AS unit
$$;
SELECT replace(replace(:'clean', ',', ';'), '.', ',') AS german \gset
CREATE TABLE saved (how text, data bytea, options jsonb DEFAULT '{"stock": "replace"}');
INSERT INTO saved SELECT how, convert_to(data, 'UTF8') FROM (VALUES
    ('byte-order mark', E'\uFEFF' || :'clean'),
    ('CRLF', replace(:'clean', E'\n', E'\r\n')),
    ('CR', replace(:'clean', E'\n', E'\r')),
    ('no last line end', rtrim(:'clean', E'\n')),
    ('tabs', replace(:'clean', ',', E'\t')),
    ('spaces', replace(:'clean', ',', ' , ')),
    ('quotes', replace(:'clean', ',Red,', ', " Red" ,')),
    ('decimal commas', :'german'),
    ('thousands points', replace(replace(:'german', '1234', '1.234'), '1200', '1.200')),
    ('thousands spaces', replace(replace(:'german', '1234', E'1\u00A0234'), '1200', '1 200')),
    ('thousands commas', replace(replace(:'clean', '1234.50', '"1,234.50"'), '1200', '"1,200"')),
    ('currency', replace(:'clean', '1234.50', '$1234.50')),
    ('exponent', replace(:'clean', '1200', '1.2E+03')),
    ('full width', replace(:'clean', '12.5', '１２.５')),
    ('header as words', replace(replace(:'clean', 'product_id', ' Product ID'), 'price', 'PRICE (EUR)')),
    ('title', E'sep=,\n[Draft] "Spring" prices, 2024\n\n' || :'clean'),
    ('empty rows', replace(:'clean', E'\n', E'\n,,,\n  \n')),
    ('empty column', replace(:'clean', E'\n', E',\n')),
    ('totals', :'clean' || 'Total,,,,1254,1203,,,')) AS files (how, data);
INSERT INTO saved VALUES ('UTF-16LE', utf16(E'\uFEFF' || :'clean', false)),
                         ('UTF-16BE', utf16(E'\uFEFF' || :'clean', true));
INSERT INTO saved VALUES ('UTF-16 by name', utf16(:'clean', false), '{"encoding": "utf-16le"}');
INSERT INTO saved VALUES ('GB18030', convert_to(:'clean', 'GB18030'), '{"encoding": "gb18030"}');
SELECT how, r->'products', r->'unchanged', r#>>'{warnings,0,message}'
FROM saved, sku_store.import_bytes('products', data, options) r;

-- What cannot be read is refused, with the cause.
SELECT sku_store.import_bytes('products', convert_to(:'clean', 'GB18030'));
SELECT sku_store.import_bytes('products', 'id,price\012a\000,1');
SELECT sku_store.import_bytes('products', '\xfffe610000d8');
SELECT sku_store.import_bytes('products', utf16(:'clean', false));
SELECT sku_store.import_bytes('products', '\x504b03041400');
SELECT sku_store.import_bytes('products', '\xd0cf11e0a1b11ae1');
SELECT sku_store.import_bytes('products', '\x10000000025f69640002000000780000');
SELECT sku_store.import_bytes('products', 'x', '{"encoding": "klingon"}');
SELECT fresh(E' \n');
SELECT fresh(E'Item,Retail\na,1');
SELECT fresh(E'id,name,price\na,"open,1\nb,"x",2');
SELECT fresh(E'id,Price (EUR),Price (USD)\na,1,2');
SELECT fresh($$id,sku,price,stock,note
a,a,1,234.50,5,
b,b,n/a,1,
c,c,1
d,d,$5,1.5,
e,e,€5,1,
f,f,"1,23,4",1,
$$, '{"on_error": "skip"}');

-- 1,234 is read as the file's other numbers suggest, or as it is told, or not at all.
SELECT fresh(E'id;sku;price;stock\na;a;1,234;1.000');
SELECT fresh(E'id;sku;price;stock\na;a;1,234;1.000', '{"decimal": ","}');
TABLE listing;
SELECT fresh(E'id;sku;price;stock\na;a;45.000;1\nb;b;1.250.000;1');
TABLE listing;
SELECT fresh(E'id;sku;price;stock\na;a;1.5;1\nb;b;1,5;1\nc;c;1,500;1', '{"on_error": "skip"}');
SELECT fresh(E'id,sku,price,stock\na,a,45.000,1');
SELECT fresh(E'id,sku,price,stock,status\na,a,45.000,1,in_stock');
SELECT fresh(E'product_id,sku_id,price,stock,status\na,a,1.234,1,in_stock');
TABLE listing;

-- Other names for columns, and attributes that have to be pointed out.
SELECT E'Item,Retail,Qty,Roast,Name\nx,1,1,Dark,Beans\nx,2,1,Light,Bean' AS coffee \gset
SELECT fresh(:'coffee', '{"fields": {"_id": "Item", "price": "retail"}}');
SELECT fresh(:'coffee', '{"fields": {"_id": "Item", "price": "retail", "attrs": ["Roast"]}}');
TABLE listing;
SELECT fresh(E'商品名称,颜色,价格,库存,status\n杯子,藏青色,9,1,Off shelf');
TABLE listing;

-- Ids that differ only in letter case are two products, with a warning.
SELECT fresh(E'id,sku,price,stock\ntee,a,1,1\nTEE,b,1,1');
