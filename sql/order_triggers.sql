\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
CALL stock_up('kit', '{5}');
CALL stock_up('part', '{5}');

-- A deferred foreign key to the orders stops neither a refusal nor a purge.
CREATE TABLE payments (order_id text REFERENCES products_orders INITIALLY DEFERRED);
SELECT outcome FROM place_order('products', 'too many', cart('kit.a*6'));
SELECT outcome FROM place_order('products', 'old', cart('kit.a*1'));
SELECT purge_history('products', '0');

-- Each kit takes a part.  An order for both must not undo the trigger's sale.
CREATE FUNCTION take_part() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'the order is %', coalesce(get_order('products', 'o')->>'state', 'not there');
    PERFORM decrement_stock('products', 'part', 'a');
    RETURN NULL;
END
$$;
CREATE CONSTRAINT TRIGGER take_part AFTER UPDATE ON products DEFERRABLE
FOR EACH ROW WHEN (NEW.id = 'kit') EXECUTE FUNCTION take_part();
SELECT outcome FROM place_order('products', 'o', cart('kit.a*1 part.a*1'));
TABLE shelf;

BEGIN;
SET CONSTRAINTS take_part DEFERRED;
SELECT outcome FROM place_order('products', 'o', cart('kit.a*1 part.a*1'));
COMMIT;
TABLE shelf;
