\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
-- Plans that are made while the tables are known to be empty still go by their keys.
SELECT create_catalog('parts', partitions => 2);
ANALYZE;

CREATE FUNCTION whole_scans() RETURNS bigint LANGUAGE sql AS $$
    SELECT sum(seq_scan) FROM pg_stat_xact_user_tables WHERE schemaname = 'public'
$$;
CREATE FUNCTION trade(catalog regclass) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    before bigint := whole_scans();
    id text;
BEGIN
    FOR id IN SELECT 'p' || generate_series(1, 20) LOOP
        PERFORM put_product(catalog, jsonb_build_object('_id', id, 'skus',
            '[{"sku_id": "a", "attrs": {}, "price": 1, "stock": 9}]'::jsonb));
        PERFORM update_one(catalog, jsonb_build_object('_id', id), '{"$set": {"n": 1}}');
        PERFORM decrement_stock(catalog, id, 'a', 1, id) FROM generate_series(1, 2);
        PERFORM place_order(catalog, id, cart(id || '.a*1'), '0');
        PERFORM get_order(catalog, id), expire_holds(catalog), cancel_order(catalog, id);
    END LOOP;
    RETURN whole_scans() - before;
END
$$;
SELECT trade('products'), trade('parts');

-- A user's trigger plans as the session asks.
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'enable_seqscan is %', current_setting('enable_seqscan');
    RETURN NEW;
END
$$;
CREATE TRIGGER tell BEFORE UPDATE ON products FOR EACH ROW EXECUTE FUNCTION tell();
SELECT outcome FROM decrement_stock('products', 'p1', 'a');

-- What a session knows of a catalog goes when the catalog does.
CREATE VIEW direct_plans AS
SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'sku_store direct plan';
SELECT count AS before FROM direct_plans \gset
SELECT direct_write_obstacle(create_catalog('brief', partitions => 3));
SELECT direct_write_obstacle('brief');
SELECT drop_catalog('brief');
SELECT count <= :before AS none_kept FROM direct_plans;
