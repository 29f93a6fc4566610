-- What the clock asks of a database, and what check_catalog says of the clock.

-- A restore makes the trigger last, so a catalog that has it has its rows.  What is
-- subscribed to changes with its publisher, and Citus's shards through the coordinator.
CREATE FUNCTION sku_store.clocked_catalogs(OUT catalog regclass, OUT has_orders boolean)
RETURNS SETOF record LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF sku_store.is_citus_worker() THEN
        RETURN;
    END IF;
    FOR catalog IN
        SELECT DISTINCT tgrelid FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
        WHERE tgfoid = 'sku_store.raise_version'::regproc
          AND NOT relispartition AND relpersistence <> 't'
    LOOP
        IF to_regclass('pg_catalog.pg_dist_shard') IS NOT NULL THEN
            CONTINUE WHEN relation_is_a_known_shard(catalog);
        END IF;
        CONTINUE WHEN EXISTS (
            SELECT FROM pg_subscription_rel
            WHERE srrelid IN (SELECT relation FROM sku_store.table_tree(catalog)
                              UNION ALL SELECT sku_store.companion(catalog, 'orders')));
        has_orders := sku_store.companion(catalog, 'orders') IS NOT NULL;
        RETURN NEXT;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.clocked_catalogs IS
    'Internal: the catalogs whose holds and sale windows the clock looks after';

CREATE FUNCTION sku_store.has_prepared_transactions() RETURNS boolean
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (SELECT FROM pg_prepared_xacts WHERE database = current_database())
$$;
COMMENT ON FUNCTION sku_store.has_prepared_transactions IS
    'Internal: whether this database has a transaction that awaits COMMIT PREPARED';

CREATE FUNCTION sku_store.clock_has_worker() RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_clock_has_worker' LANGUAGE C;
COMMENT ON FUNCTION sku_store.clock_has_worker IS
    'Internal: asks the clock to visit this database; false if it is on and has no worker';

CREATE FUNCTION sku_store.check_clock(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    has_worker boolean := sku_store.clock_has_worker();
    is_running boolean := has_worker AND current_setting('sku_store.clock')::boolean;
    late timestamptz := clock_timestamp() - CASE WHEN is_running THEN interval '5s' ELSE '0' END;
    advice text := CASE WHEN is_running THEN 'the server''s log may say why the clock has not'
                        ELSE 'the clock is not running' END;
    orders regclass := sku_store.companion(catalog, 'orders');
    holds bigint;
    windows bigint;
BEGIN
    IF has_table_privilege(orders, 'SELECT') THEN
        EXECUTE format('SELECT count(*) FROM %s WHERE expires_at < $1', orders)
        INTO holds USING late;
    END IF;
    EXECUTE format('SELECT count(*) FROM %s WHERE sku_store.keys_next_turn(search_keys) < $1',
                   catalog) INTO windows USING late;
    RETURN QUERY
    SELECT 'warning', 'the clock has no background worker, so listings fall behind',
           'Raise max_worker_processes, and restart the server.'
    WHERE NOT has_worker
    UNION ALL
    SELECT 'warning', format('holds past their time: %s', holds),
           format('SELECT sku_store.expire_holds(%L); -- %s', catalog, advice)
    WHERE holds > 0
    UNION ALL
    SELECT 'warning', format('products whose sale should have started or ended: %s', windows),
           format('UPDATE %s SET doc = doc WHERE sku_store.keys_next_turn(search_keys) <= now();'
                  ' -- %s', catalog, advice)
    WHERE windows > 0;
END
$$;
COMMENT ON FUNCTION sku_store.check_clock IS
    'Internal: finds a clock without a worker, and holds and sale windows that are overdue';
