/*
 * Making, changing and dropping a catalog.
 */

CREATE FUNCTION sku_store.qualify_new_name(name text, default_schema name) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
BEGIN
    BEGIN
        parts := parse_ident(name);
    EXCEPTION WHEN invalid_parameter_value THEN
        -- It does not parse as an identifier, so take it literally as the table's name.
        parts := ARRAY[name];
    END;
    IF cardinality(parts) = 1 THEN
        parts := default_schema::text || parts;
    END IF;

    IF cardinality(parts) > 2 OR btrim(name) = '' THEN
        RAISE invalid_name USING MESSAGE = format('invalid catalog name "%s"', name);
    ELSIF parts[1] IS NULL THEN
        RAISE invalid_schema_name USING MESSAGE = 'no schema has been selected to create in';
    ELSIF octet_length(parts[2]) > 63 THEN
        RAISE name_too_long USING MESSAGE = 'catalog name is longer than 63 bytes';
    END IF;
    RETURN parts;
END
$$;
COMMENT ON FUNCTION sku_store.qualify_new_name IS
    'Internal: the schema and the name of a new catalog';

CREATE FUNCTION sku_store.create_table(schema_name text, table_name text, partitions int)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A sale is HOT only if the row's page has room for its next version.  This
    -- leaves 2 kB, beyond which PostgreSQL compresses a row or moves its document out.
    storage constant text := 'WITH (fillfactor = 74)';
    -- A sale compresses a large document anew, which pglz does slowly.
    compression constant text := (
        SELECT CASE WHEN 'lz4' = ANY (enumvals) THEN 'lz4' ELSE 'default' END
        FROM pg_settings WHERE name = 'default_toast_compression');
    -- DDL locks some twenty objects of each partition.  The table of locks has room for
    -- about twice its nominal size, and all sessions fail once it is full.
    locks constant int := 12;
    sessions constant int := current_setting('max_connections');
    catalog text := format('%I.%I', schema_name, table_name);
BEGIN
    IF partitions NOT BETWEEN 1 AND 1024 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('partitions must be from 1 to 1024, not %s', partitions);
    ELSIF partitions * locks > sessions * current_setting('max_locks_per_transaction')::bigint THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('this server has too few locks for %s partitions', partitions),
            HINT = format('Use fewer, or raise max_locks_per_transaction to %s.',
                          ceil(partitions * locks / sessions::numeric));
    END IF;

    EXECUTE format('CREATE TABLE %s (id text COLLATE "C" PRIMARY KEY,'
                   ' doc sku_store.product COMPRESSION %s NOT NULL,'
                   ' version bigint NOT NULL DEFAULT 1) %s', catalog, compression,
                   CASE WHEN partitions IS NULL THEN storage ELSE 'PARTITION BY HASH (id)' END);

    FOR remainder IN 0 .. coalesce(partitions, 0) - 1 LOOP
        EXECUTE format('CREATE TABLE %I.%I PARTITION OF %s'
                       ' FOR VALUES WITH (MODULUS %s, REMAINDER %s) %s', schema_name,
                       sku_store.unused_name(catalog::regclass, 'p' || remainder),
                       catalog, partitions, remainder, storage);
    END LOOP;
    RETURN catalog::regclass;
END
$$;
COMMENT ON FUNCTION sku_store.create_table IS
    'Internal: the bare table of a catalog, and its partitions';

CREATE FUNCTION sku_store.unused_name(catalog regclass, suffix text) RETURNS name
    AS 'MODULE_PATHNAME', 'sku_unused_name' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.unused_name IS
    'Internal: a free name in a catalog''s schema, from its name and a suffix';

CREATE FUNCTION sku_store.missing_search_indexes(catalog regclass)
RETURNS TABLE (suffix text, definition text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    -- A short pending list bounds what a search scans and one writer flushes.
    SELECT * FROM (VALUES
        ('terms_idx', 'gin (search_keys) WITH (gin_pending_list_limit = 256)'),
        ('prices_idx', 'gist (search_keys)'),
        ('min_price_idx', 'btree (sku_store.keys_min_price(search_keys))'),
        ('max_price_idx', 'btree (sku_store.keys_max_price(search_keys))'),
        ('turns_idx', 'btree (sku_store.keys_next_turn(search_keys), id)'
                      ' WHERE (sku_store.keys_next_turn(search_keys) IS NOT NULL)')
        UNION ALL
        SELECT * FROM sku_store.listing_indexes(sku_store.catalog_filter_fields(catalog),
                                                sku_store.catalog_sort_fields(catalog),
                                                sku_store.catalog_text_fields(catalog))
    ) AS needed (suffix, definition)
    WHERE NOT EXISTS (SELECT FROM sku_store.indexes_defined_as(catalog, definition)
                      WHERE indisvalid)
$$;
COMMENT ON FUNCTION sku_store.missing_search_indexes IS
    'Internal: the search indexes that a catalog should have and lacks';

-- With more memory, GIN's tree of entries outgrows the CPU cache and builds slower.
CREATE FUNCTION sku_store.create_search_indexes(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET maintenance_work_mem = '64MB'
SET standard_conforming_strings = on AS $$
DECLARE
    suffix text;
    definition text;
BEGIN
    FOR suffix, definition IN SELECT * FROM sku_store.missing_search_indexes(catalog) LOOP
        PERFORM set_config('maintenance_work_mem',
                           CASE WHEN definition LIKE 'gin %' THEN '2MB' ELSE '64MB' END, true);
        EXECUTE format('CREATE INDEX %I ON %s USING %s',
                       sku_store.unused_name(catalog, suffix), catalog, definition);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.create_search_indexes IS
    'Builds those of a catalog''s search indexes that are missing';

CREATE FUNCTION sku_store.create_catalog_in(default_schema name, name text, max_skus int,
                                            filter_fields text[], notify boolean,
                                            partitions int)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
    catalog regclass;
BEGIN
    IF num_nulls(name, max_skus, filter_fields, notify) > 0 THEN
        RAISE null_value_not_allowed
            USING MESSAGE = 'name, max_skus, filter_fields and notify must not be null';
    END IF;

    parts := sku_store.qualify_new_name(name, default_schema);
    catalog := sku_store.create_table(parts[1], parts[2], partitions);
    PERFORM sku_store.vacuum_sooner(catalog);
    PERFORM sku_store.set_max_skus(catalog, max_skus);
    PERFORM sku_store.set_filter_fields(catalog, sku_store.join_key_fields(
        filter_fields, '{}', '{name,brand,category,tags,skus.sku_id,skus.barcode,skus.attrs}'));
    PERFORM sku_store.store_settings(catalog, '{}');
    PERFORM sku_store.set_notify(catalog, notify);
    PERFORM sku_store.create_search_indexes(catalog);

    -- Triggers fire in name order: users' own see the id, and their changes count.
    EXECUTE format('CREATE TRIGGER _sku_store_id BEFORE INSERT ON %s'
                   ' FOR EACH ROW EXECUTE FUNCTION sku_store.fill_id()', catalog);
    EXECUTE format('CREATE TRIGGER zz_sku_store_version BEFORE UPDATE ON %s'
                   ' FOR EACH ROW EXECUTE FUNCTION sku_store.raise_version()', catalog);
    PERFORM sku_store.create_companions(catalog);
    RETURN catalog;
END
$$;
COMMENT ON FUNCTION sku_store.create_catalog_in IS 'Internal: the work of create_catalog';

-- A SQL-standard body is bound at creation, so it is safe without a search_path of its own, and
-- can read the caller's.
CREATE FUNCTION sku_store.create_catalog(name text, max_skus int = 100,
                                         filter_fields text[] = '{category,brand,tags}',
                                         notify boolean = false, partitions int = NULL)
RETURNS regclass LANGUAGE sql
RETURN sku_store.create_catalog_in(pg_catalog.current_schema(), name, max_skus,
                                   filter_fields, notify, partitions);
COMMENT ON FUNCTION sku_store.create_catalog IS
    'Creates a table of products, with its constraint, triggers, indexes and order tables';

CREATE FUNCTION sku_store.alter_catalog(catalog regclass, max_skus int = NULL,
                                        filter_fields text[] = NULL, notify boolean = NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    IF max_skus <> sku_store.catalog_max_skus(catalog) THEN
        PERFORM sku_store.set_max_skus(catalog, max_skus);
    END IF;
    PERFORM sku_store.set_key_fields(catalog, filter_fields, NULL, NULL);
    IF notify IS NOT NULL THEN
        PERFORM sku_store.set_notify(catalog, notify);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.alter_catalog IS
    'Changes a catalog''s options; a NULL leaves one as it is';

CREATE FUNCTION sku_store.drop_catalog(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    -- An order locks the catalog before its companions.
    EXECUTE format('LOCK %s', catalog);
    PERFORM sku_store.drop_companions(catalog);
    EXECUTE format('DROP TABLE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.drop_catalog IS
    'Drops a catalog, with its orders and request keys';

CREATE FUNCTION sku_store.require_catalog(catalog regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_require_catalog' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.require_catalog IS
    'Internal: raises an error unless the table is a catalog';

