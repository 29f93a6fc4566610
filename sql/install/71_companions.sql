-- The tables beside a catalog that hold its orders, its request keys and its ledger.
--
-- Each is tied to its catalog by a constraint trigger FROM the catalog that never
-- fires.  PostgreSQL keeps that reference through renames, dumps and upgrades, and
-- drops it with the catalog, so that a namesake inherits nothing.

-- In the order of locking.  "key" is the column by which Citus distributes the table.
CREATE FUNCTION sku_store.companion_kinds()
RETURNS TABLE (kind text, key text, columns text, indexes text[]) ROWS 3
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    VALUES ('requests', 'request_id',
            'request_id text COLLATE "C" PRIMARY KEY,
             changed_at timestamptz NOT NULL,
             call jsonb NOT NULL,
             lines jsonb',
            '{}'::text[]),
           ('orders', 'order_id',
            'order_id text COLLATE "C" PRIMARY KEY,
             state text NOT NULL,
             placed_at timestamptz NOT NULL,
             changed_at timestamptz NOT NULL,
             expires_at timestamptz,
             hold interval,
             lines jsonb,
             cancellation jsonb',
            ARRAY['(expires_at, order_id) WHERE expires_at IS NOT NULL']),
           ('ledger', NULL,
            'at timestamptz NOT NULL,
             counted_at timestamptz,
             moved bigint NOT NULL DEFAULT 0,
             shelved bigint NOT NULL DEFAULT 0,
             pid int NOT NULL DEFAULT 0,
             change int,
             stock int,
             product_id text COLLATE "C" NOT NULL,
             sku_id text COLLATE "C" NOT NULL,
             reason text NOT NULL,
             key text,
             role text NOT NULL,
             lineage text COLLATE "C",
             location text,
             PRIMARY KEY (product_id, at, sku_id, pid)',
            '{}')
$$;
COMMENT ON FUNCTION sku_store.companion_kinds IS
    'Internal: the kinds of companion table, and their definitions';

CREATE FUNCTION sku_store.companion_link() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION sku_store.companion_link IS
    'Internal: marks the trigger that ties a companion table to its catalog';

CREATE FUNCTION sku_store.companion(catalog regclass, kind text) RETURNS regclass
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT tgrelid::regclass
    FROM pg_trigger
    WHERE tgconstrrelid = catalog
      AND tgfoid = 'sku_store.companion_link'::regproc
      AND tgname = 'sku_store_' || kind
    ORDER BY oid
    LIMIT 1
$$;
COMMENT ON FUNCTION sku_store.companion IS
    'The table that holds a catalog''s ''orders'', its ''requests'' or its ''ledger''';

CREATE FUNCTION sku_store.companions(catalog regclass) RETURNS SETOF regclass ROWS 2
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT companion
    FROM sku_store.companion_kinds(), sku_store.companion(catalog, kind)
    WHERE companion IS NOT NULL
$$;
COMMENT ON FUNCTION sku_store.companions IS 'Internal: the companion tables of a catalog';

CREATE FUNCTION sku_store.missing_companions(catalog regclass) RETURNS SETOF text ROWS 1
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT kind FROM sku_store.companion_kinds()
    WHERE sku_store.companion(catalog, kind) IS NULL
      AND (kind <> 'ledger' OR (sku_store.catalog_options(catalog) -> 'ledger')::boolean)
$$;
COMMENT ON FUNCTION sku_store.missing_companions IS
    'Internal: the kinds of companion table that a catalog needs and lacks';

CREATE FUNCTION sku_store.create_companion(catalog regclass, kind text, columns text)
RETURNS regclass
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The tables of a dropped namesake may still be there.
    companion text := format('%s.%I', relnamespace::regnamespace,
                             sku_store.unused_name(catalog, kind))
                      FROM pg_class WHERE oid = catalog;
BEGIN
    EXECUTE format('CREATE TABLE %s (%s)', companion, columns);
    PERFORM sku_store.leave_only_select(companion::regclass);
    EXECUTE format('COMMENT ON TABLE %s IS %L', companion,
                   format('The %s of a sku_store catalog', kind));
    EXECUTE format('CREATE CONSTRAINT TRIGGER %I AFTER DELETE ON %s FROM %s FOR EACH ROW '
                   'WHEN (false) EXECUTE FUNCTION sku_store.companion_link()',
                   'sku_store_' || kind, companion, catalog);
    RETURN companion::regclass;
END
$$;
COMMENT ON FUNCTION sku_store.create_companion IS
    'Internal: makes one companion table under a free name';

CREATE FUNCTION sku_store.create_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing record;
    companion regclass;
    definition text;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    FOR missing IN
        SELECT * FROM sku_store.companion_kinds()
        WHERE kind IN (SELECT sku_store.missing_companions(catalog))
    LOOP
        companion := sku_store.create_companion(catalog, missing.kind, missing.columns);
        FOREACH definition IN ARRAY missing.indexes LOOP
            EXECUTE format('CREATE INDEX ON %s %s', companion, definition);
        END LOOP;
    END LOOP;
    PERFORM sku_store.run_commands(array_agg(command))
    FROM sku_store.missing_promise_guards(catalog);
    PERFORM sku_store.align_companions(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.create_companions IS
    'Internal: makes the companion tables that a catalog lacks, and the guards of its orders';

CREATE FUNCTION sku_store.drop_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    companion regclass;
BEGIN
    FOREACH companion IN ARRAY ARRAY(SELECT sku_store.companions(catalog)) LOOP
        EXECUTE format('DROP TABLE %s', companion);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.drop_companions IS
    'Internal: drops the companion tables of a catalog';
