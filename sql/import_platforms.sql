\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/mapping.sql

-- Square: a new quantity outranks the current one, and "Regular" is no attribute.
SELECT fresh('Token,Item Name,Variation Name,SKU,Square Online Item Visibility,Price,Online Sale Price,Archived,Option Name 1,Option Value 1,Current Quantity Pier,New Quantity Pier,Current Quantity Mill,New Quantity Mill
t1,Candle,Short,CA-S,visible,6,,N,,,2,,1,
t2,Candle,Tall,CA-T,visible,9,7,N,,,2,8,,
t3,Soap,"Lime, bar",SO-L,hidden,3,,N,Scent,Lime,4,,,
t4,Wick,Regular,WI,visible,1,,Y,,,5,,,
t5,Class,Regular,CL,visible,30,,N,,,,No,,');
TABLE offers;

-- Medusa: a currency without prices is no rival.
SELECT fresh('Product Handle,Product Title,Product Status,Variant Title,Variant SKU,Variant Allow Backorder,Variant Manage Inventory,Variant Price EUR,Variant Price USD,Variant Option 1 Name,Variant Option 1 Value,Product Image 1 Url
vest,Vest,published,S,V-S,TRUE,TRUE,,40,Size,S,v.jpg
vest,Vest,published,L,V-L,FALSE,FALSE,,40,Size,L,v.jpg
belt,Belt,proposed,One,B-1,FALSE,TRUE,,15,Size,One,');
TABLE listing;
SELECT follow(E'Product Handle,Variant Manage Inventory,Variant Price EUR,Variant Price USD\nvest,TRUE,36,40');

-- Vendure: lists of options, and rows that go on from the one above.
SELECT fresh('name,slug,assets,optionGroups,optionValues,sku,price,stockOnHand,trackInventory
Lamp,lamp,a.jpg|b.jpg,size|colour,small|white,L-SW,30.00,2,true
,,,,large|white,L-LW,45.00,0,inherit
Manual,,,,,M-1,2.00,100,false');
TABLE listing;

-- Odoo: the units on hand, and not the forecast.
SELECT follow(E'External ID,Name,Internal Reference,Sales Price,Forecasted Quantity,Quantity On Hand,Can be Sold
x.p1,Vase,VA,12.0,30.0,4.0,True\nx.p2,Clay,CY,3.0,9.0,9.0,False');
SELECT follow(E'"Nome","Prezzo di Vendita","Quantità prevista","Quantità in possesso","Riferimento interno"
"Cesto","11.0","20.0","3.0","CE"');

-- PrestaShop: a discount is a sale.
SELECT follow('Product ID;Active (0/1);Name *;Price tax included;Tax rules ID;Discount amount;Discount percent;Discount from (yyyy-mm-dd);Discount to (yyyy-mm-dd);Reference #;Quantity;Visibility;Unit price
1;1;Comb;8;1;;25;2999-05-01;2999-05-02;CO;3;both;0.5
2;1;Brush;12;1;2;;;;BR;1;;
3;0;Pin;1;1;;;;;PI;7;both;
4;1;Clip;1;1;;;;;CL;7;none;');

-- Shopify without quantities: what has a tracker starts at 0.
SELECT follow('Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Price
mitt,Mitt,Size,S,MI-S,shopify,14
voucher,Voucher,Title,Default Title,VO,,50');

-- Its bulk operations: children are anywhere after their parents.
\set bulk '{"id": "gid://shopify/Product/1", "handle": "kilt", "title": "Kilt", "status": "ACTIVE"}\n{"id": "gid://shopify/Product/2", "handle": "sash", "status": "ARCHIVED"}\n{"id": "gid://shopify/ProductVariant/11", "sku": "K-S", "price": "70.00", "selectedOptions": [{"name": "Size", "value": "S"}], "__parentId": "gid://shopify/Product/1"}\n{"sku": "SA", "price": "9.00", "availableForSale": true, "__parentId": "gid://shopify/Product/2"}\n{"url": "k.jpg", "__parentId": "gid://shopify/Product/1"}\n{"location": {"name": "Loft"}, "quantities": [{"name": "available", "quantity": 6}], "__parentId": "gid://shopify/ProductVariant/11"}'
SELECT fresh(:'bulk');
TABLE listing;
SELECT fresh(:'bulk' || E'\n{"sku": "X", "price": "1.00", "__parentId": "gid://shopify/Product/3"}');

-- WooCommerce: hidden, at its threshold, on backorder, and sharing its parent's units.
SELECT fresh('Type,SKU,Visibility in catalog,In stock?,Stock,Backorders allowed?,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)
simple,unlisted,hidden,1,3,0,5,,,
simple,threshold,visible,0,1,0,5,,,
simple,later,visible,backorder,0,notify,5,,,
variable,none,visible,0,0,0,,,Size,"S, M"
variation,none-s,visible,1,parent,0,5,none,Size,S
variation,none-m,visible,,parent,0,5,none,Size,M
variable,some,visible,1,8,0,,,Size,"S, M"
variation,some-s,visible,1,parent,0,5,some,Size,S
variation,some-m,visible,1,parent,0,5,some,Size,M
variable,one,visible,1,4,0,,,Size,S
variation,one-s,visible,1,parent,0,5,one,Size,S');
TABLE offers;

-- Magento: units that are kept back, and a product on no website.
\set magento 'sku,product_websites,price,qty,out_of_stock_qty,use_config_min_qty,allow_backorders,use_config_backorders\nkept,base,5,9,4,0,0,1\nusual,base,5,9,4,1,1,1\nnowhere,,5,9,0,1,0,1\nlater,base,5,0,0,1,2,0'
SELECT fresh(:'magento');
SELECT sku_id, stock, on_hand, safety_stock FROM sku_store.stock_levels('products') ORDER BY 1;
SELECT sku_store.import('products', :'magento', '{"stock": "replace"}') -> 'unchanged';
TABLE offers;

-- "backorders" is the limit for those that the file sells beyond their stock.
SELECT fresh(:'magento', '{"backorders": 20}');
SELECT sku_store.configure_catalog('products', '{"shipping": "reported"}') -> 'shipping';
SELECT fresh(:'magento', '{"backorders": 20}');
SELECT sku_id, stock, on_hand, backorder_limit FROM sku_store.stock_levels('products') ORDER BY 1;

-- A code that two products have, in the file or in the catalog.
SELECT fresh(E'id,sku,price,stock\nash,W-1,1,1\nelm,W-1,1,1\noak,W-2,1,1');
SELECT report(sku_store.import('products', E'id,sku,price,stock\nyew,W-2,1,1'));
SELECT * FROM sku_store.check_catalog('products');
