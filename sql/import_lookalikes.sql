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

-- A price list's only price is asked about.
SELECT sku_store.import('pegs', E'sku,Retail\npeg,5', '{"mode": "merge"}');
SELECT sku_store.import('pegs', E'sku,New price\npeg,5', '{"mode": "merge"}');
DROP TABLE pegs;
