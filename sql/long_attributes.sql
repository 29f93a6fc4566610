-- An attribute with many values gets more without an ALTER TYPE for each.
\i test/fixtures/reset.sql
SET search_path = public, sku_store;
\pset format unaligned
\pset tuples_only on
CREATE FUNCTION codes(first int, last int) RETURNS text[]
RETURN ARRAY(SELECT 'v' || n FROM generate_series(first, last) AS n);
CREATE TABLE commands (tag text);
CREATE FUNCTION note_command() RETURNS event_trigger LANGUAGE plpgsql
AS 'BEGIN INSERT INTO public.commands VALUES (tg_tag); END';
SELECT define_attr('part', codes(1, 250)), create_catalog('products');
CREATE EVENT TRIGGER note_command ON ddl_command_end WHEN TAG IN ('ALTER TYPE')
EXECUTE FUNCTION note_command();

-- Only the first few need one.  The enum has them all, and compares them in order.
SELECT define_attr('part', codes(1, 600));
SELECT count(*) FROM commands;
SELECT enum_range(NULL::enum_part)::text[] = codes(1, 600),
       ARRAY(SELECT code FROM unnest(codes(1, 600)) AS code ORDER BY code::enum_part) = codes(1, 600);

-- A new code is valid at once, and goes with its transaction.
BEGIN;
SELECT define_value('part', 'undone');
SELECT '{"part": "undone"}'::attrs;
ROLLBACK;
SELECT term_exists('part', 'undone');
SELECT import('products', E'product_id,part,price,stock\np,Learnt,1,1', '{"learn": true}') -> 'created';
SELECT enum_last(NULL::enum_part), count(*) FROM commands;

-- PostgreSQL still keeps an uncommitted code out of a column of the type, or of its arrays.
\set VERBOSITY sqlstate
CREATE TABLE parts (part enum_part PRIMARY KEY);
BEGIN;
SELECT define_value('part', 'early');
INSERT INTO parts VALUES ('early');
ROLLBACK;
ALTER TABLE parts ALTER part TYPE enum_part[] USING ARRAY[part];
BEGIN;
SELECT define_value('part', 'early');
INSERT INTO parts VALUES ('{early}');
ROLLBACK;
DROP TABLE parts;

-- The shortcut takes no malformed code, and no other caller.
SELECT append_to_long_enum('part', 'No Code'), append_to_long_enum('part', repeat('v', 64)),
       append_to_long_enum('none', 'v1');
SET ROLE pg_monitor;
SELECT append_to_long_enum('part', 'v601');
RESET ROLE;
DROP EVENT TRIGGER note_command;
