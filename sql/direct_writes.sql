-- Which writes are direct, and what check_catalog says of the others.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
SET sku_store.direct_writes = on;
CALL stock_up('p', '{5,NULL}');
SELECT create_catalog('parted', partitions => 3);
INSERT INTO parted (id, doc) SELECT id, doc FROM products;

-- An error in an inner statement has that statement in its context.
CREATE FUNCTION way(catalog regclass) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    context text;
BEGIN
    PERFORM sku_store.increment_stock(catalog, 'p', 'a', 2147483647);
EXCEPTION WHEN numeric_value_out_of_range THEN
    GET STACKED DIAGNOSTICS context = PG_EXCEPTION_CONTEXT;
    RETURN CASE WHEN context LIKE '%"UPDATE %' THEN 'sql' ELSE 'direct' END;
END $$;

-- The way and the findings with some DDL, which is then undone.
CREATE FUNCTION try(ddl text, catalog regclass = 'products') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    answer text;
BEGIN
    PERFORM way(catalog);
    EXECUTE ddl;
    answer := concat_ws('; ', way(catalog),
        (SELECT string_agg(problem, '; ') FROM check_catalog(catalog)
         WHERE problem LIKE '%SQL way%'));
    RAISE restrict_violation;
EXCEPTION WHEN restrict_violation THEN
    RETURN answer;
END $$;
CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';

-- What is usual stays direct.
SELECT way('products'), way('parted');
SELECT try('CREATE TABLE reviews (id text REFERENCES products ON UPDATE CASCADE)');
SELECT try('CREATE TABLE reviews (id text REFERENCES parted)', 'parted');
SELECT try($$SELECT configure_catalog('products', '{"notify": true, "ledger": true}')$$);
SELECT try('ALTER TABLE products ADD slug text UNIQUE, ADD rank int NOT NULL DEFAULT 1');
SELECT try($$CREATE INDEX ON products ((doc ->> 'name')) WHERE version > 1$$);
SELECT try('CREATE TRIGGER t BEFORE INSERT OR DELETE ON products
            FOR EACH ROW EXECUTE FUNCTION nothing()');
SELECT try('CREATE TRIGGER t AFTER UPDATE ON products EXECUTE FUNCTION nothing();
            ALTER TABLE products DISABLE TRIGGER t');

-- Definitions that only the executor can honour.
SELECT try('CREATE TRIGGER t BEFORE UPDATE ON products
            FOR EACH ROW EXECUTE FUNCTION nothing()');
SELECT try('CREATE TRIGGER t AFTER UPDATE ON products EXECUTE FUNCTION nothing()');
SELECT try('CREATE TRIGGER t AFTER UPDATE ON products
            FOR EACH ROW WHEN (NEW.version > 9) EXECUTE FUNCTION notify_change()');
SELECT try('ALTER TABLE products DISABLE TRIGGER zz_sku_store_version');
SELECT try('CREATE RULE r AS ON UPDATE TO products DO ALSO NOTIFY changes');
SELECT try('ALTER TABLE products ADD CONSTRAINT young CHECK (version < 9)');
SELECT try('ALTER TABLE products DROP CONSTRAINT sku_store_limits');
SELECT try('ALTER TABLE products DROP CONSTRAINT products_pkey');
SELECT try('ALTER TABLE products ADD slug text UNIQUE DEFERRABLE');
SELECT try('ALTER TABLE products ADD UNIQUE (id, version)');
SELECT try('CREATE TABLE makers (id int PRIMARY KEY);
            ALTER TABLE products ADD maker int REFERENCES makers');
SELECT try($$ALTER TABLE products ADD name text GENERATED ALWAYS AS (doc ->> 'name') STORED$$);
SELECT try('CREATE TRIGGER t AFTER UPDATE ON parted EXECUTE FUNCTION nothing()', 'parted');
SELECT try('CREATE TRIGGER t AFTER UPDATE ON parted
            FOR EACH ROW EXECUTE FUNCTION nothing()', 'parted');

-- Sessions and roles.
CREATE ROLE regress_direct;
GRANT SELECT, UPDATE ON products TO regress_direct;
SELECT try('SET LOCAL sku_store.direct_writes = off');
SELECT try('SET LOCAL session_replication_role = replica');
SELECT try('SET LOCAL ROLE regress_direct');
SELECT try('ALTER TABLE products ENABLE ROW LEVEL SECURITY;
            CREATE POLICY everything ON products USING (true);
            SET LOCAL ROLE regress_direct');
SELECT try('REVOKE UPDATE ON products FROM regress_direct;
            GRANT UPDATE (doc) ON products TO regress_direct;
            SET LOCAL ROLE regress_direct');

-- What PostgreSQL refuses, it still refuses.
SELECT try('SET LOCAL transaction_read_only = on');
SELECT try('REVOKE UPDATE ON products FROM regress_direct; SET LOCAL ROLE regress_direct');
SELECT try('REVOKE EXECUTE ON FUNCTION move_stock FROM PUBLIC; SET LOCAL ROLE regress_direct');
SET client_min_messages = error;
BEGIN;
CREATE PUBLICATION everything FOR TABLE products;
SELECT way('products');
ALTER TABLE products REPLICA IDENTITY NOTHING;
SELECT problem FROM check_catalog('products');
SELECT outcome FROM decrement_stock('products', 'p', 'a');
ROLLBACK;
RESET client_min_messages;

-- A user's unique index is kept to, in its expression too.
CALL stock_up('q', '{4}');
CREATE UNIQUE INDEX one_stock_each ON products ((doc #> '{skus,0,stock}'));
SELECT way('products');
SELECT outcome FROM decrement_stock('products', 'p', 'a');
DROP INDEX one_stock_each;

-- A statement that sells twice sees its first sale.
SELECT stock, version FROM generate_series(1, 2) AS n, decrement_stock('products', 'p', 'a', n);

DROP OWNED BY regress_direct;
DROP ROLE regress_direct;
