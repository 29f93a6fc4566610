\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
-- Shopify's old headers.
SELECT $$Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Grams,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Variant Compare At Price,Variant Barcode,Image Src,Image Alt Text,SEO Title
boot,Boot,"<p>Dry,
and ""warm""</p>",Peak,Boots,"snow, sale",true,Size,7.5,Color,Black/Red,'4160,900,shopify,3,120.00,150.00,'0012345678905,1.jpg,Side,Boots!
boot,,,,,,,,S/M,,Black/Red,,900,shopify,-1,120.00,,,,,
soap,Soap,,Peak,Care,,false,Title,Default Title,,,,80,,5,4.00,,,,,
boot,,,,,,,,,,,,,,,,,,2.jpg,,
notes,Notes,,Peak,Paper,,TRUE,Title,Lined,,,N,10,shopify,1,2.00,,,,,
notes,,,,,,,,Blank,,,N,20,shopify,0,2.00,,,,,
$$ AS shopify \gset
SELECT fresh(:'shopify');
TABLE listing;

-- Importing again changes nothing, and does not bring back what was sold.
SELECT outcome, stock FROM sku_store.decrement_stock('products', 'boot', '4160', 3);
SELECT report(sku_store.import('products', :'shopify')) LIMIT 1;
SELECT report(sku_store.import('products', replace(:'shopify', '120.00', '99'))) LIMIT 1;
SELECT doc#>'{skus,0,price}', doc#>'{skus,0,stock}', doc#>'{skus,0,status}' FROM products WHERE id = 'boot';
SELECT report(sku_store.import('products', :'shopify', '{"stock": "replace"}')) LIMIT 1;
SELECT doc#>'{skus,0,price}', doc#>'{skus,0,stock}', doc#>'{skus,0,status}' FROM products WHERE id = 'boot';

-- Today's headers, and rows that a spreadsheet has sorted.
SELECT fresh($$Title,URL handle,Product category,Type,Published on online store,Status,SKU,Option1 name,Option1 value,Price,Cost per item,Inventory tracker,Inventory quantity,Product image URL,Image position
,tee,,,,,T-L,,Large,10,4,shopify,2,,
Tee,tee,Apparel > Tops,,TRUE,Active,T-S,Size,Small,10,4,shopify,1,t.jpg,1
Book,book,,Books,TRUE,Draft,B,Format,PDF,5,,,,,
$$);
TABLE listing;
SELECT fresh($$Handle,Published,Status,Option1 Name,Option1 Value,Variant Price
a,maybe,active,Size,S,1
b,true,gone,Size,S,1
c,true,,,S,1
d,true,,Size,S,
,true,,Size,S,1
$$, '{"on_error": "skip"}');

-- WooCommerce.
SELECT fresh($$ID,Type,SKU,Name,Published,Date sale price starts,Date sale price ends,In stock?,Stock,Weight (kg),Sale price,Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
20,variation,tee-red,Tee - Red,1,,,1,4,,8,10,,red.jpg,id:10,Color,Red,Size,
10,variable,tee,Tee,1,,,1,,0.2,,,"Tops > Tees, Sale","a.jpg, b.jpg",,Color,"Red, Blue",Size,"S, M"
11,"simple, virtual",,Song,1,,2001-01-01 23:59:59,0,,,1,2,"Rock\, Pop",,,,,,
12,simple,cap,Cap,-1,2001-01-01 0:00:00,2999-01-01 23:59:59,1,'-2,.1,5,6,Hats,,,Color,Blue,Size,"S, M"
13,grouped,set,Set,1,,,1,,,,,,,,,,,
14,external,away,Away,1,,,1,,,,30,,,,,,,
21,variation,,Tee - Blue,1,,,1,parent,,,10,,,tee,Color,Blue,Size,M
$$);
TABLE listing;
SELECT fresh($$ID,Type,SKU,Regular price,Sale price,Date sale price ends,Parent
1,variation,orphan,5,,,nobody
2,variable,childless,,,,
3,simple,twin,5,,,
4,simple,twin,6,,,
5,simple,dated,6,5,next week,
$$);
SELECT fresh($$ID,Type,SKU,WEIGHT（KG）,Regular price,Stock,Parent,Type (custom)
1.0,variable,hat,0.5,,,,felt
2.0,variation,hat-1,1 lb,5,1,id:1,
$$);
TABLE listing;
SELECT fresh(:'shopify', '{"format": "woocommerce"}');

-- A shop with several locations exports trackers, but no quantities.
SELECT fresh(E'Handle,Title,Variant SKU,Variant Inventory Tracker,Variant Price\nwax,Wax,W-1,,6');
TABLE listing;
