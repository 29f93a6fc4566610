\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
CALL stock_up('p', '{5,2,NULL}');

-- Status follows stock, and a refusal changes nothing.
SELECT * FROM decrement_stock('products', 'p', 'a');
SELECT * FROM decrement_stock('products', 'p', 'a', 5);
SELECT (decrement_stock('products', 'p', 'a', 2)).*;
SELECT * FROM decrement_stock('products', 'p', 'a', 2);
SELECT * FROM decrement_stock('products', 'p', 'a');
SELECT * FROM increment_stock('products', 'p', 'a', 3);
SELECT * FROM decrement_stock('products', 'p', 'nope');
SELECT * FROM decrement_stock('products', 'nope', 'a');
SELECT * FROM increment_stock('products', 'p', 'nope');
SELECT * FROM set_stock('products', 'nope', 'a', 1);
TABLE shelf;

-- set_stock
SELECT * FROM set_stock('products', 'p', 'a', 7, expected => 2);
SELECT * FROM set_stock('products', 'p', 'a', 0, expected => 3);
SELECT * FROM set_stock('products', 'p', 'a', 9);
SELECT * FROM set_stock('products', 'p', 'a', 9);

-- A delisted SKU does not sell, and no stock call lists it again.
CALL set_field('p', 1, 'status', '"off_shelf"');
SELECT * FROM decrement_stock('products', 'p', 'b');
SELECT * FROM set_stock('products', 'p', 'b', 0);
SELECT * FROM increment_stock('products', 'p', 'b');

-- Untracked stock sells without a write.
SELECT * FROM decrement_stock('products', 'p', 'c', 1000);
SELECT * FROM increment_stock('products', 'p', 'c');
SELECT * FROM set_stock('products', 'p', 'c', 4, expected => 0);
CALL set_field('p', 2, 'status', '"out_of_stock"');
SELECT * FROM decrement_stock('products', 'p', 'c');

-- A caller's mistakes
CALL stock_up('p', '{5,1}');
\set VERBOSITY sqlstate
SELECT * FROM decrement_stock('products', 'p', 'a', -2);
SELECT * FROM decrement_stock('products', 'p', 'a', 0);
SELECT * FROM decrement_stock('products', 'p', 'a', 1.5);
SELECT * FROM decrement_stock('products', 'p', 'a', NULL);
SELECT * FROM decrement_stock('products', 'p', 'a', 9223372036854775807);
SELECT * FROM increment_stock('products', 'p', 'a', 9223372036854775807);
SELECT * FROM increment_stock('products', 'p', 'a', 2147483643);
SELECT * FROM increment_stock('products', 'p', 'a', -1);
SELECT * FROM set_stock('products', 'p', 'a', -1);
SELECT * FROM set_stock('products', 'p', 'a', 2147483648);
SELECT * FROM set_stock('products', 'p', 'a', NULL);
SELECT * FROM set_stock('products', 'p', 'a', 1, -1);
SELECT * FROM decrement_stock(NULL, 'p', 'a');
SELECT * FROM decrement_stock('products', NULL, 'a');
SELECT * FROM decrement_stock('products', 'p', NULL);
SELECT * FROM decrement_stock('shelf', 'p', 'a');
SELECT * FROM decrement_stock('products', 'p', 'a', 1, '');
SELECT * FROM decrement_stock('products', 'p', 'a', 1, repeat('k', 256));
CALL flash_decrement('products', 'p', 'a', 0);
\set VERBOSITY default
SELECT move_stock(doc, 'a', -9223372036854775808) = doc, move_stock(doc, 'nope', 1) = doc
FROM products;
TABLE shelf;

-- A repeated request gets its first answer, also when it took the last unit.
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r1');
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r1');
SELECT * FROM decrement_stock('products', 'p', 'b', 2, 'r1');
SELECT * FROM increment_stock('products', 'p', 'b', 1, 'r1');
-- A refusal is not recorded.
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r2');
SELECT * FROM increment_stock('products', 'p', 'b', 4, 'r3');
SELECT * FROM increment_stock('products', 'p', 'b', 4, 'r3');
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r2');
-- Nor is a call that was rolled back.
BEGIN;
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r4');
ROLLBACK;
SELECT * FROM decrement_stock('products', 'p', 'b', 1, 'r4');

-- flash_decrement shares its keys with decrement_stock.
CALL flash_decrement('products', 'p', 'a');
CALL flash_decrement('products', 'p', 'a', 2, 'f1');
CALL flash_decrement('products', 'p', 'a', 2, 'f1');
SELECT * FROM decrement_stock('products', 'p', 'a', 2, 'f1');
CALL flash_decrement('products', 'p', 'a', 3);
CALL flash_decrement('products', 'nope', 'a');
SHOW synchronous_commit;
-- It commits neither a transaction block nor a procedure's earlier writes.
BEGIN;
CALL flash_decrement('products', 'p', 'a');
ROLLBACK;
DO $$
DECLARE
    r stock_result;
    outcome text; stock int; status text; price numeric; version bigint; replayed bool;
BEGIN
    r := decrement_stock('products', 'p', 'b');
    CALL flash_decrement('products', 'p', 'a', 1, NULL,
                         outcome, stock, status, price, version, replayed);
    RAISE EXCEPTION 'undo % and %', r.outcome, outcome;
END $$;
TABLE shelf;

-- A trigger that drops the write must not look like a sale.
CREATE FUNCTION veto() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER veto BEFORE UPDATE ON products FOR EACH ROW EXECUTE FUNCTION veto();
\set VERBOSITY sqlstate
SELECT * FROM decrement_stock('products', 'p', 'a');
