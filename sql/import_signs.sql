\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
CREATE VIEW offers AS
SELECT id, string_agg(concat_ws(' ', s->>'sku_id', s->'attrs', s->'price', s->'stock', s->>'status'), ', ')
FROM products, jsonb_array_elements(doc->'skus') AS s GROUP BY id ORDER BY id;

-- Columns that mean "do not sell" count as they do in JSON.
SELECT fresh('id,sku,price,stock,active,Discontinued,In stock
a,a,5,1,0,,
b,b,5,1,1,yes,
c,c,5,,1,no,FALSE
d,d,5,1,1,no,TRUE');
TABLE offers;

-- Rows that go on from the one above, Chinese headers, and a sheet that only resembles Shopify's.
SELECT fresh(E'name,sku,size,price,stockOnHand\nPolo,P-S,S,20,3\n,P-M,M,20,4');
TABLE offers;
SELECT fresh(E'商品编号,商品名称,颜色,销售价,库存数量\n7,帽子,红色,10,0');
TABLE offers;
SELECT fresh(E'handle,sku,colour,price,stock,Product Image URL\npolo,P-R,Red,20,1,p.jpg');
TABLE offers;

-- A metafield is no stock.
SELECT fresh('Handle,Variant SKU,Variant Price,Quantity (product.metafields.custom.quantity)
pins,P-1,4,100', '{"untracked": true}');
TABLE listing;

-- WooCommerce: weights have no thousands, a code may equal an id, and some rows cannot sell.
SELECT fresh($$ID,Type,SKU,In stock?,Stock,Weight (kg),Regular price,Sale price,Date sale price ends,Parent,Attribute 1 name,Attribute 1 value(s)
1,simple,77,1,5,2.500,"12,50",,,,,
77,simple,,0,2,,"7,25",,,,,
2,variable,CAP,1,,,,,,,Size,"S, M"
3,variation,CAP-S,1,3,,20,,,CAP,Size,S
4,variation,CAP-M,0,0,,,,,CAP,Size,M
$$);
TABLE offers;
SELECT doc -> 'weight' FROM products WHERE id = '77';
SELECT fresh(E'Kimlik,Tür,Stok kodu (SKU),Stok,İndirimli satış fiyatı,Normal fiyat\n1,simple,T1,3,8,10');
TABLE offers;

-- A sale ends at its time of day.
SET DateStyle = ISO;
SELECT count(*) FROM fresh(format(
    E'Type,SKU,Stock,Regular price,Sale price,Date sale price ends\nsimple,over,1,9,5,%s\nsimple,on,1,9,5,%s',
    localtimestamp(0) - '2 min'::interval, localtimestamp(0) + '2 min'::interval));
TABLE offers;

-- Codes that a spreadsheet took for numbers
SELECT fresh(E'id,sku,price,stock,barcode\na,a,1,1,5012345678900.0\nb,b,1,1,5.01235E+12');

-- A stated byte order holds where no zero byte shows it.
SELECT report(sku_store.import_bytes('products',
    '\x8d2753f7002c4ef7683c000a0078002c0035', '{"encoding": "UTF-16BE", "untracked": true}'));
