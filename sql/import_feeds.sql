\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql

-- Google Merchant: a group is a product, and a sale counts only while it is on.
SELECT fresh(replace($$id|item_group_id|title|color|size|material|price|sale_price|sale_price_effective_date|availability
sock-1|sock|Sock, red|Red|39, 40|Wool|8.00 EUR|6.50 EUR||out of stock
vase||Vase|||Glass|30.00 EUR|20.00 EUR|2020-01-01T00:00Z/2020-01-02T00:00Z|in_stock
sock-2|sock|Sock, red silk|Red|39, 40|Silk|9.00 EUR|7.00 EUR|2020-01-01T00:00Z/2999-01-01T00:00Z|preorder
$$, '|', E'\t'));
TABLE listing;

-- Awin
SELECT fresh($$aw_product_id,merchant_product_id,parent_product_id,product_name,Fashion:size,search_price,in_stock,stock_quantity,is_for_sale
71,R-1,ring,Ring,52,120.00,1,3,1
72,R-2,ring,Ring,54,120.00,0,,1
73,R-3,ring,Ring,56,125.00,0,2,1
74,P-1,,Pin,,4.00,1,8,0
$$);
TABLE listing;
SELECT sku_store.import('products', E'id,item_group_id,price,availability\na,b,1,in stock') -> 'fields';

-- A feed without groups is still a feed.
SELECT fresh(E'id,title,price,availability\nhat,Hat,12.50 EUR,in_stock\nbelt,Belt,EUR 7,sold out');
TABLE listing;

SELECT fresh(E'id,title,price,availability,quantity\nkite,Kite,9,out_of_stock,4\nreel,Reel,3,backorder,0');
TABLE listing;
SELECT fresh(E'id,item_group_id,price\na,g,1 EUR\na,g,1 EUR\nb,h,1 USD');
SELECT fresh(E'id,item_group_id,price,availability\na,g,1,ask us');
SELECT fresh('<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"></rss>');
