\i test/fixtures/reset.sql
-- Our event triggers leave alone a role that has no right to anything of ours.
SELECT sku_store.create_catalog('products');
REVOKE USAGE ON SCHEMA sku_store FROM PUBLIC;
CREATE ROLE regress_outsider;
GRANT CREATE ON SCHEMA public TO regress_outsider;
SET ROLE regress_outsider;
CREATE TABLE notes (a int);
ALTER TABLE notes ADD b int;
ALTER TABLE notes RENAME TO memos;
CREATE TYPE mood AS ENUM ('good');
ALTER TYPE mood RENAME TO temper;
DROP TYPE temper;
RESET ROLE;
DROP OWNED BY regress_outsider;
DROP ROLE regress_outsider;
