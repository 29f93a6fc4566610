\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
\i test/fixtures/mapping.sql

-- Brackets may hold a unit, or make the column another thing.
SELECT follow(E'id,Price (cost),Retail,stock\npeg,1,4,6');
SELECT follow(E'id,Price (EUR),Quantity (per box),Pcs\npeg,4,50,6');

-- The hint leaves out no location, and offers no unit that is spoken for.
SELECT follow(E'id,price,Stock (Leeds),Stock (York)\npeg,4,6,1');
SELECT follow(E'id,price,On hand,Available\npeg,4,6,2');

-- A word for availability makes nothing unlimited in a file that has quantities.
SELECT follow('{"id": "peg", "price": 4, "inStock": true, "count": 6}');
SELECT follow(E'id,price,In stock,Stock\npeg,4,yes,6\npin,4,yes,');

-- Nor does it beside a quantity under any heading.  Of several, none is chosen.
SELECT follow(E'id,price,Availability,Vorrat,Rating\npeg,4,in stock,6,5');
SELECT follow('{"id": "peg", "price": 4, "status": "In stock", "shelf": 6, "__v": 0}');
SELECT fresh(E'id,price,In stock,Bay,Vorrat\npeg,4,yes,2,6');
SELECT follow(E'id,price,In stock,Bay\npeg,4,yes,2', '{"untracked": true}');
SELECT follow(E'id,price,In stock,Net qty\npeg,4,yes,6');
SELECT fresh(E'id,price,In stock,Vorrat\npeg,4,yes,6\npin,4,yes,ask us');
SELECT fresh(E'id,price,In stock,Shelf\npeg,4,yes,10+\npin,4,yes,3 pcs');
SELECT fresh(E'id,price,In stock,Qty on shelf\npeg,4,yes,plenty\npin,4,yes,few');

-- 0 and 1 may be units.
SELECT follow(E'id,price,Available\npeg,4,1\npin,4,0');
SELECT follow(E'id,price,Available\npeg,4,1\npin,4,0', '{"fields": {"available": "Available"}}');
SELECT follow(E'id,price,On hand,Available\npeg,4,6,1');
SELECT follow('{"id": "peg", "price": 4, "available": true}');

-- Cents
SELECT follow(E'id,Price (cents),Sale price (cents),stock\npeg,999,750,6\npin,1200,,6');
SELECT follow(E'id,价格(分),stock\npeg,999,6');
SELECT follow('{"id": "peg", "price": 4, "variants": [{"sku": "p", "priceCents": 999, "stock": 6}]}');
SELECT follow('{"id": "peg", "amount_cents": 999, "stock": 6}', '{"fields": {"price": "amount_cents"}}');
SELECT follow(E'id,Cents,stock\npeg,999,6', '{"fields": {"price": {"from": "Cents", "divide_by": 1}}}');
SELECT fresh(E'id,price,Dozens\npeg,4,6', '{"fields": {"stock": {"from": "Dozens", "divide_by": 12}}}');

-- Other ways to say "do not sell".  A brand's flag is not the product's.
SELECT follow('{"id": "peg", "price": 4, "stock": 6, "deletedAt": {"$date": "2020-05-01T00:00:00Z"}}
{"id": "pin", "price": 4, "stock": 6, "deletedAt": null}');
SELECT follow('{"id": "peg", "deletedAt": "2020-05-01", "skus": [{"sku_id": "p", "price": 4, "stock": 6, "status": "in_stock"}]}
{"id": "pin", "deletedAt": null, "skus": [{"sku_id": "q", "price": 4, "stock": 6, "status": "in_stock"}]}');
SELECT follow(E'id,price,stock,Archived on\npeg,4,6,2020-05-01\npin,4,6,NULL\npot,4,6,0000-00-00 00:00:00\npan,4,6,');
SELECT follow('{"id": "peg", "price": 4, "stock": 6, "publishedAt": null}
{"id": "pin", "price": 4, "stock": 6, "publishedAt": "2020-05-01"}');
SELECT follow('{"id": "peg", "price": 4, "stock": 6, "flags": {"active": false, "deleted": false}}
{"id": "pin", "price": 4, "stock": 6, "flags": {"active": true, "deleted": true}}
{"id": "pot", "price": 4, "stock": 6, "flags": {"active": true}, "brand": {"active": false}}');
SELECT follow(E'id,price,stock,status,Is Visible Online\npeg,4,6,active,no\npin,4,6,active,yes');

-- Reserved units
SELECT follow(E'id,price,stock,Qty allocated\npeg,4,6,2\npin,4,1,3');
SELECT follow(E'id,price,stock,Reserved\npeg,4,6,2', '{"fields": {"reserved": "Reserved"}}');
SELECT follow(E'id,price,stock,Reserved\npeg,4,6,2', '{"fields": {"reserved": null}}');
SELECT follow('{"id": "peg", "price": 4, "inventory": {"quantity": 6, "reserved": 2}}');
SELECT follow(E'id,price,Stock Leeds,Stock York,Reserved\npeg,4,1,6,2');
SELECT follow(E'id,price,Stock Leeds,Stock York,Reserved Leeds,York reserved\npeg,4,6,3,2,1');
SELECT follow('{"id": "peg", "price": 4, "levels": [{"site": "a", "qty": 6, "reserved": 2}, {"site": "b", "qty": 3, "reserved": 1}]}');

-- Damaged units are asked about too, also beside reserved ones.
SELECT follow(E'id,price,stock,Damaged\npeg,4,6,2');
SELECT follow(E'id,price,stock,Reserved,Qty defective\npeg,4,6,1,2', '{"fields": {"reserved": "Reserved"}}');
SELECT follow(E'id,price,stock,Damaged\npeg,4,6,0');
SELECT follow(E'id,price,Stock Leeds,Stock York,Damaged Leeds,Damaged York\npeg,4,6,3,2,1');

-- Where the catalog has locations, reserved units must name theirs.
SELECT sku_store.create_catalog('sites');
SELECT FROM sku_store.configure_catalog('sites', '{"locations": ["leeds", "york"]}');
\set sites 'id,price,Leeds,York,Held\npeg,4,6,3,2'
SELECT sku_store.import('sites', :'sites',
  '{"fields": {"stock.leeds": "Leeds", "stock.york": "York", "reserved": "Held"}}');
SELECT sku_store.import('sites', :'sites',
  '{"fields": {"stock.leeds": "Leeds", "stock.york": "York", "reserved.york": "Held"}}') -> 'created';
SELECT doc #> '{skus,0,stock}' FROM sites;

-- A warehouse is no attribute.
SELECT follow(E'id,sku,price,warehouse,stock\npeg,p,4,Leeds,6\npeg,p,4,York,1');
SELECT fresh(E'id,sku,price,site,stock,status\npeg,p,4,Leeds,6,active\npeg,p,5,York,1,\npin,q,4,Leeds,6,active\npin,q,4,York,1,draft',
  '{"fields": {"location": "site"}}');

-- Sales under plain names.
SELECT follow(E'id,price,stock,Sale\npeg,4,6,3');
SELECT follow(E'id,price,stock,Sale price,Start date,End date\npeg,4,6,3,2001-05-01,2001-06-01');
SELECT follow(E'id,price,stock,Sale price,Sale active\npeg,4,6,3,no');

SELECT follow(E'id,price,stock,Not active\npeg,4,6,yes\npin,4,6,no');

-- A count sheet has what was expected beside what was found.
SELECT sku_store.create_catalog('pegs');
SELECT sku_store.import('pegs', E'sku,price,stock\npeg,4,6') -> 'created';
SELECT sku_store.import('pegs', E'sku,On hand,Counted\npeg,6,2',
                        '{"mode": "merge", "stock": "on_hand"}') #> '{fields,stock}';

SELECT sku_store.import('pegs', E'sku,Expected,Found\npeg,6,2', '{"mode": "merge", "stock": "on_hand"}');
SELECT sku_store.import('pegs', E'sku,Stock,Actual\npeg,6,2', '{"mode": "merge", "stock": "on_hand"}');
SELECT sku_store.import('pegs', E'sku,Monday,Friday\npeg,6,2', '{"mode": "merge", "stock": "on_hand"}');
SELECT sku_store.import('pegs', E'sku,Stock,Thread count\npeg,6,200',
                        '{"mode": "merge", "stock": "on_hand"}') #> '{fields,stock}';

-- Damaged units are on the shelf, but not for sale.
SELECT sku_store.import('pegs', E'sku,Counted,Damaged\npeg,6,2', '{"mode": "merge", "stock": "on_hand"}');

-- A delivery is no count.
SELECT sku_store.import('pegs', E'sku,Qty received\npeg,2', '{"mode": "merge", "stock": "on_hand"}');

-- A price list's only price is asked about.
SELECT sku_store.import('pegs', E'sku,Retail\npeg,5', '{"mode": "merge"}');
SELECT sku_store.import('pegs', E'sku,New price\npeg,5', '{"mode": "merge"}');
DROP TABLE pegs;
