-- Finding what is wrong with a catalog.  Where SQL can mend it, the hint is that SQL.

CREATE TYPE sku_store.finding AS (severity text, problem text, hint text);
COMMENT ON TYPE sku_store.finding IS 'A row of check_catalog; severity is error or warning';

CREATE FUNCTION sku_store.product_problem(doc jsonb) RETURNS text
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_product_problem';
COMMENT ON FUNCTION sku_store.product_problem IS
    'Why a document is not a valid product, or NULL if it is';

CREATE FUNCTION sku_store.check_definition(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'error', 'the primary key is missing',
           format('ALTER TABLE %s ADD PRIMARY KEY (id);', catalog)
    WHERE NOT EXISTS (SELECT FROM pg_index WHERE indrelid = catalog AND indisprimary)
    UNION ALL
    SELECT 'error', 'constraint sku_store_limits is missing',
           format('SELECT sku_store.configure_catalog(%L, ''{"max_skus": 100}'');', catalog)
    WHERE NOT EXISTS (SELECT FROM pg_constraint
                      WHERE conrelid = catalog AND conname = 'sku_store_limits')
    UNION ALL
    SELECT 'error', format('trigger %I is missing', name),
           format('CREATE TRIGGER %I BEFORE %s ON %s FOR EACH ROW EXECUTE FUNCTION %s();',
                  name, event, catalog, function)
    FROM (VALUES ('_sku_store_id', 'INSERT', 'sku_store.fill_id'::regproc),
                 ('zz_sku_store_version', 'UPDATE', 'sku_store.raise_version'::regproc)
         ) AS needed (name, event, function)
    WHERE NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog AND tgfoid = function)
    UNION ALL
    SELECT 'error', format('trigger %I is disabled', tgname),
           format('ALTER TABLE %s ENABLE TRIGGER %I;', catalog, tgname)
    FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE tgrelid = catalog AND pronamespace = 'sku_store'::regnamespace
      AND tgenabled IN ('D', 'R')
    UNION ALL
    SELECT 'error', problem, hint FROM sku_store.late_triggers(catalog)
    UNION ALL
    SELECT 'error', format('the table of %s is missing', kind),
           format('SELECT sku_store.create_companions(%L);', catalog)
    FROM sku_store.missing_companions(catalog) AS kind
$$;
COMMENT ON FUNCTION sku_store.check_definition IS
    'Internal: finds missing constraints, triggers and companion tables';

CREATE FUNCTION sku_store.check_indexes(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH indexes AS (
        SELECT indexrelid::regclass AS index, indrelid, indisvalid, relispartition
        FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
        WHERE indrelid = catalog OR indrelid IN (SELECT relid FROM pg_partition_tree(catalog))
    )
    SELECT 'error', format('index %s is invalid', index),
           format('REINDEX INDEX CONCURRENTLY %s;', index)
    FROM indexes WHERE NOT indisvalid
    UNION ALL
    SELECT 'warning', format('no valid index is %s', split_part(definition, ' WITH', 1)),
           format('SELECT sku_store.create_search_indexes(%L);', catalog)
    FROM sku_store.missing_search_indexes(catalog)
    UNION ALL
    SELECT DISTINCT 'warning',
           format('index %s reads column %s, so no sale is a HOT update', index, attname),
           format('DROP INDEX %s; -- and add the field to filter_fields instead', index)
    FROM indexes
    JOIN pg_depend ON (classid, objid, refclassid, refobjid)
                    = ('pg_class'::regclass, index, 'pg_class'::regclass, indrelid)
    JOIN pg_attribute ON (attrelid, attnum) = (indrelid, refobjsubid)
    WHERE attname IN ('doc', 'version') AND NOT relispartition
$$;
COMMENT ON FUNCTION sku_store.check_indexes IS
    'Internal: finds missing and invalid indexes, and those that slow every sale';

CREATE FUNCTION sku_store.check_stored_product(catalog regclass, id text, doc jsonb,
                                               keys sku_store.search_keys,
                                               filter_fields text[])
    RETURNS SETOF sku_store.finding ROWS 1 LANGUAGE plpgsql STABLE
    SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    advised_skus CONSTANT integer := 20;
    problem text := sku_store.product_problem(doc);
BEGIN
    IF problem IS NULL AND doc ->> '_id' <> id THEN
        problem := format('its _id is %s', doc -> '_id');
    END IF;
    IF problem IS NOT NULL THEN
        RETURN NEXT ('error'::text, format('product "%s" is invalid: %s', id, problem),
                     'Define the attribute or value that it lacks, or UPDATE its doc.'::text);
        RETURN;
    END IF;

    IF NOT record_image_eq(ROW(keys), ROW(sku_store.make_search_keys(doc, filter_fields))) THEN
        RETURN NEXT ('error'::text, format('product "%s" has stale search keys', id),
                     format('UPDATE %s SET doc = doc WHERE id = %L;', catalog, id));
    END IF;
    IF jsonb_array_length(doc -> 'skus') > 3 * advised_skus THEN
        RETURN NEXT ('warning'::text,
                     format('product "%s" has %s SKUs, far above the advised %s',
                            id, jsonb_array_length(doc -> 'skus'), advised_skus),
                     'Split it by one attribute: its sales queue on one row, '
                     'and each rewrites the whole document.'::text);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.check_stored_product IS
    'Internal: finds what is wrong with one row of a catalog';

CREATE FUNCTION sku_store.check_catalog(catalog regclass) RETURNS SETOF sku_store.finding
    ROWS 10 LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF sku_store.catalog_format(catalog) < sku_store.current_format() THEN
        RETURN NEXT ('error'::text, 'the catalog has the format of an earlier version'::text,
                     format('SELECT sku_store.upgrade_catalog(%L);',
                            coalesce(pg_partition_root(catalog), catalog)));
        RETURN;
    END IF;
    PERFORM sku_store.require_catalog(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_definition(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_rights(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_setup(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_indexes(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_writes(catalog) ORDER BY 1, 2;
    RETURN QUERY EXECUTE format(
        'SELECT found.* FROM %s AS stored, sku_store.check_stored_product('
        '$1, stored.id, stored.doc, stored.search_keys, $2) AS found '
        'ORDER BY found.severity, stored.id LIMIT 1000', catalog)
    USING catalog, sku_store.catalog_key_fields(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_codes(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_merges(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_clock(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_units(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_ledger(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.check_catalog IS
    'Lists what is wrong with a catalog, each with a hint that mends it; no rows if all is well';

