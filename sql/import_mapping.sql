\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/mapping.sql

-- Usual names act.  Other names for a quantity are asked about, and never mean unlimited.
SELECT header, asked(format(E'id,price,%s\nbolt,2,6', header))
FROM unnest('{SOH,QOH,giacenza,units,Stock Leeds,Antal}'::text[]) AS header;
SELECT follow(E'id,price,Stock Leeds,Stock York\nbolt,2,6,1');
SELECT fresh(E'id,price,Antal\nbolt,2,6');
SELECT follow(E'id,price,Antal\nbolt,2,6', '{"untracked": true}');

-- A word within a word is no resemblance, and a resemblance never acts.
SELECT follow(E'id,price,stock,Stockist ID\nale,4,9,77');
SELECT fresh(E'id,price,stock,Draft\nale,4,9,yes');
SELECT follow(E'id,price,stock,Draft\nale,4,9,yes', '{"fields": {"Draft": "Draft"}}');

-- What would be misread ends the import, even with "skip".
SELECT asked(data) FROM unnest(ARRAY[
    E'id,price,stock,final_price\na,5,1,4',
    E'id,price,stock,sale_price,Promo ends\na,5,1,4,2020-01-01',
    E'id,price,stock,Lifecycle\na,5,1,active\nb,5,1,discontinued',
    E'id,price,stock,Show online\na,5,1,no',
    E'id,price,stock,variants\na,5,1,S:3;M:0',
    E'id,type,price,stock\na,variation,5,1',
    E'id,price,available\na,5,12',
    '{"id": "a", "price": 5, "sizes": {"S": 3, "M": 0}}',
    '{"id": "a", "price": 5, "warehouse": {"quantity": 0}}',
    '{"id": "a", "price": 5, "models": [{"sku": "a-1", "stock": 0}]}',
    '{"id": "a-1", "price": 5, "stock": 1, "parent_id": "a"}']) AS data;

-- One refusal has all that is unclear, and following its hint once is enough.
\set polish 'Nr artykułu;Cena brutto;Cena promocyjna;Stan;Smak\n7;9,90;7,50;4;mięta\n7;9,90;;0;anyż'
SELECT fresh(:'polish');
SELECT follow(:'polish');
SELECT follow(E'Artikelnummer;Artikeltext1;EKPreis;VKPreis;Lagerbestand;AktionBrutto;AktionVon;AktionBis
51;Senf;0,40;1,20;2.400,00;0,95;02.03.2020;04.03.2999
52;Essig;0,70;2,10;8;1,80;02.03.2020;04.03.2020');
SELECT follow(E'名称（必填）,条码,库存量,进货价,销售价\n绿茶,6911111111116,2,1.5,3\n绿茶,6911111111123,0,2.5,5');
SELECT follow('{"spuId": 8, "salePrice": 30, "goods": [
    {"skuId": 81, "salePrice": 30, "stock": 2, "specList": [{"group": "颜色", "text": "灰色"}]},
    {"skuId": 82, "salePrice": 35, "stock": 0, "specList": [{"group": "颜色", "text": "蓝色"}]}]}');
SELECT follow('{"_id": "rope", "price": {"amount": 9, "currency": "EUR"}, "items": [
    {"sku": "R-5", "name": "5 m", "stock": [{"site": "quay", "amount": 1}, {"site": "loft", "amount": 6}]},
    {"sku": "R-9", "name": "9 m", "stock": [{"site": "quay", "amount": 0}]}]}');
SELECT follow('{"_id": "pan", "price": 20, "discountPrice": 13.3333333333, "isOnSale": true, "stock": 1}
{"_id": "lid", "price": 6, "discountPrice": 4, "isOnSale": false, "stock": 1}');

-- These need no help.
SELECT follow(E'商品编号,商家编码,价格,库存,商品状态\nT1,T1-A,12,3,上架\nT2,T2-A,15,4,下架');
SELECT follow(E'款式编码,商品编码,颜色,规格,基本售价,商品状态\nK,K-1,白色,S,80,启用\nK,K-2,白色,M,80,禁用', '{"untracked": true}');
SELECT follow(E'id;nome;preco;disponivel\n1;Anel;19,90;sim\n2;Broche;9,90;não');
SELECT follow(E'sku;price;Aktionspreis;stock\nH1;3,20;2,90;5\nH2;4,10;;5');
SELECT follow(E'description;price;code\nMATE;1500,5;7791111111118\n;;\n;;TOTALES :', '{"untracked": true}');
SELECT follow('{"_id": 1, "code": "B-38", "size": 38, "colour": "Tan", "price": 50, "stock": 2}');

-- "fields" maps values, pairs, an attribute's name, and a role to nothing.
SELECT follow(E'id,price,stock,Fase,Axes,Picks,Tint,hidden\nhat,9,1,B,Size/Fit,M/Slim,R,1\nhat,9,2,A,Size/Fit,L/Slim,R,1',
    '{"fields": {"status": {"from": "Fase", "values": {"a": "in_stock", "b": "off_shelf"}},
                 "attrs": {"name": "Axes", "value": "Picks", "separator": "/"},
                 "attrs.color": {"from": "Tint", "values": {"R": "Red"}}, "hidden": null}}');
SELECT follow('{"id": "tin", "prices": [{"net": 3}], "stock": 1}', '{"fields": {"price": "prices.0.net"}}');
SELECT fresh(E'id,price,stock,A\na,1,1,x', '{"fields": {"attrs": {"name": "B", "value": "A"}}}');
SELECT fresh('[]', '{"fields": {"attrs": {"nme": "B", "value": "A"}}}');

-- The report has the whole mapping, which as an option changes nothing.
\set sheet 'Handle,Title,SKU,Colour,Price,Qty,Active,Bay\ncup,Cup,C-1,Red,4,2,yes,B7'
SELECT r -> 'fields' AS fields, r -> 'unread' AS unread
FROM sku_store.import('products', :'sheet', '{"learn": true}') AS r \gset
\echo :fields :unread
SELECT r -> 'fields' = :'fields', r -> 'unchanged'
FROM sku_store.import('products', :'sheet', jsonb_build_object('fields', :'fields'::jsonb)) AS r;

-- Platforms that we would misread are named, whatever "fields" says.
SELECT asked(E'handleId,fieldType,price,surcharge\nd,Product,18,\nd,Variant,,2', '{"fields": {"_id": "handleId"}}');
SELECT asked('{"handle": "m", "price": 1990, "price_varies": false, "variants": [{"option1": "S", "price": 1990}]}');
SELECT asked('{"id": 4, "sku": "V", "price": 7, "status": 2, "type_id": "simple", "attribute_set_id": 4}');
SELECT asked(E'Product ID*;Attribute (Name:Type:Position)*;Impact on price;Quantity\n1;Size:select:0;2;5');
