\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\set answer 'SELECT outcome, replayed, brief(lines) FROM'
CREATE ROLE regress_owner;
CREATE ROLE regress_app;
CREATE ROLE regress_reader;
CREATE VIEW ties AS
SELECT oid::regclass, pg_get_userbyid(relowner) = 'regress_owner' AS new_owner, relrowsecurity
FROM pg_class WHERE oid IN (SELECT tgrelid FROM pg_trigger WHERE tgconstrrelid <> 0)
ORDER BY relname;
CALL stock_up('mine', '{9}');
CALL stock_up('theirs', '{9}');
:answer place_order('products', 'mine', cart('mine.a*1'), '0');
:answer place_order('products', 'mixed', cart('mine.a*1 theirs.a*1'), '0');
:answer place_order('products', 'theirs', cart('theirs.a*2'));
:answer cancel_order('products', 'theirs', cart('theirs.a*1'), 'return');
SELECT outcome FROM decrement_stock('products', 'theirs', 'a', 1, 'sale');

-- The companions follow their catalog.
CREATE SCHEMA regress_elsewhere;
ALTER TABLE products RENAME TO wares;
ALTER TABLE wares SET SCHEMA regress_elsewhere;
ALTER TABLE regress_elsewhere.wares OWNER TO regress_owner;
TABLE ties;
ALTER TABLE regress_elsewhere.wares SET SCHEMA public;
DROP SCHEMA regress_elsewhere;
ALTER TABLE products_orders RENAME TO ledger;
SELECT get_order('wares', 'mine')->>'state';
ALTER TABLE wares RENAME TO products;

-- Grants on the catalog count.  Only a reader of orders needs one on their table.
GRANT SELECT, UPDATE (doc) ON products TO regress_app;
SET ROLE regress_reader;
SELECT get_order('products', 'mine');
RESET ROLE;
GRANT SELECT ON products TO regress_reader;
SET ROLE regress_reader;
SELECT get_order('products', 'mine');
SELECT get_order('products', 'none');
RESET ROLE;
GRANT SELECT ON ledger TO regress_reader;
SET ROLE regress_reader;
SELECT get_order('products', 'mine')->>'state';
:answer place_order('products', 'theirs', cart('theirs.a*2'));
:answer confirm_order('products', 'mine');
:answer cancel_order('products', 'mine');
SELECT * FROM decrement_stock('products', 'theirs', 'a', 1, 'sale');
SELECT expire_holds('products');
SET ROLE regress_app;
:answer place_order('products', 'app', cart('mine.a*1'));
SELECT purge_history('products', '0');
TABLE ledger;
RESET ROLE;

-- Policies hide the orders and keys of the products that they hide.
GRANT ALL ON ALL TABLES IN SCHEMA public TO regress_app;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON products USING (id = 'mine');
SET ROLE regress_app;
SELECT count(*) FROM ledger;
SELECT id, get_order('products', id)->>'state' FROM unnest('{mine,mixed,theirs}'::text[]) id;
SELECT * FROM decrement_stock('products', 'theirs', 'a');
SELECT * FROM decrement_stock('products', 'theirs', 'a', 1, 'sale');
SELECT * FROM decrement_stock('products', 'theirs', 'a', 2, 'sale');
:answer place_order('products', 'theirs', cart('theirs.a*2'));
:answer place_order('products', 'theirs', cart('theirs.a*3'));
:answer place_order('products', 'theirs', cart('mine.a*1'));
:answer confirm_order('products', 'mixed');
:answer cancel_order('products', 'mixed');
:answer cancel_order('products', 'theirs', cart('theirs.a*1'), 'return');
:answer place_order('products', 'app', cart('mine.a*1'));
SELECT expire_holds('products');
SELECT purge_history('products', '0');
RESET ROLE;

-- A product that a seller may read but not write is as good as hidden, with its orders.
CREATE POLICY browse ON products FOR SELECT USING (true);
GRANT SELECT ON products, ledger TO regress_reader;
SET ROLE regress_reader;
SELECT get_order('products', 'mixed')->>'state';
SET ROLE regress_app;
SELECT get_order('products', 'mixed')->>'state';
SELECT * FROM decrement_stock('products', 'theirs', 'a');
:answer place_order('products', 'new', cart('theirs.a*1'));
:answer confirm_order('products', 'mixed');
SELECT expire_holds('products'), purge_history('products', '0');
RESET ROLE;
DROP POLICY browse ON products;

-- FORCE holds for the owner.  A deleted product does not hide an order.
ALTER TABLE products FORCE ROW LEVEL SECURITY;
SET ROLE regress_owner;
SELECT get_order('products', 'mixed');
RESET ROLE;
SELECT order_id, state FROM ledger ORDER BY 1;
TABLE shelf;
SELECT outcome FROM confirm_order('products', 'mixed');
DELETE FROM products WHERE id = 'theirs';
SET ROLE regress_app;
:answer cancel_order('products', 'mixed');
SELECT get_order('products', 'theirs');
RESET ROLE;

-- A namesake inherits nothing.
DROP VIEW shelf;
DROP TABLE products;
SELECT create_catalog('products');
TABLE ties;
SELECT get_order('products', 'mixed');

-- A lost companion is reported, and can be made again.
DROP TABLE products_orders;
SELECT get_order('products', 'mixed');
SELECT create_companions('products');
SELECT get_order('products', 'mixed');

-- drop_catalog takes its own companions only.
SELECT drop_catalog('products');
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
ORDER BY 1;

-- The longest name
SELECT create_catalog(repeat('货', 21)) AS long_name \gset
SELECT companions(:'long_name');

DROP VIEW ties;
DROP OWNED BY regress_owner, regress_app, regress_reader;
DROP ROLE regress_owner, regress_app, regress_reader;
