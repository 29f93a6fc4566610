-- What users build on a catalog.
CREATE VIEW everything AS SELECT * FROM products;
CREATE INDEX own_index ON products (keys_max_price(search_keys), id);
COMMENT ON INDEX own_index IS 'ours';
CREATE TABLE reviews (id text COLLATE "C" REFERENCES products DEFERRABLE INITIALLY DEFERRED);
INSERT INTO reviews VALUES ('p1');
REVOKE EXECUTE ON FUNCTION purge_history FROM PUBLIC;

-- An upgrade is no change of the products, so it must not set this off.
CREATE FUNCTION refuse_upgrade() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    ASSERT current_query() NOT LIKE '%upgrade_catalog%', 'the upgrade fired a trigger';
    RETURN NEW;
END
$$;
CREATE TRIGGER each_row BEFORE UPDATE ON parted FOR EACH ROW EXECUTE FUNCTION refuse_upgrade();
CREATE TRIGGER each_statement AFTER UPDATE ON parted EXECUTE FUNCTION refuse_upgrade();
CREATE TRIGGER each_order AFTER UPDATE ON parted_orders EXECUTE FUNCTION refuse_upgrade();
ALTER TABLE parted ENABLE ALWAYS TRIGGER each_statement;
ALTER TABLE parted_p0 DISABLE TRIGGER each_row;

-- Its owner is no superuser, and a policy hides a product from it.
GRANT CREATE ON SCHEMA public TO regress_owner;
ALTER TABLE parted OWNER TO regress_owner;
CREATE POLICY not_p7 ON parted USING (id <> 'p7');
ALTER TABLE parted ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
