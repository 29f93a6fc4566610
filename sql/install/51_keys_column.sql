/*
 * The column search_keys, and the filter fields that it is generated with.
 */

CREATE FUNCTION sku_store.table_tree(root regclass)
RETURNS TABLE (relation regclass, level int) ROWS 10
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE tree (relation, level) AS (
        SELECT root, 0
        UNION ALL
        SELECT inhrelid::regclass, level + 1 FROM tree JOIN pg_inherits ON inhparent = relation)
    SELECT relation, max(level) FROM tree GROUP BY relation
$$;
COMMENT ON FUNCTION sku_store.table_tree IS
    'Internal: a table, its partitions and the tables that inherit from it';

CREATE FUNCTION sku_store.column_dependents(keys pg_attribute, class regclass) RETURNS SETOF oid
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT objid FROM pg_depend
    WHERE (classid, refclassid, refobjid, refobjsubid)
        = (class, 'pg_class'::regclass, keys.attrelid, keys.attnum)
$$;
COMMENT ON FUNCTION sku_store.column_dependents IS
    'Internal: the objects of one kind that depend on a column';

CREATE FUNCTION sku_store.keys_index_ddl(keys pg_attribute) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT unnest(ARRAY[
        format('SET LOCAL default_tablespace = %L', coalesce(spcname, '')),
        replace(pg_get_indexdef(indexrelid), format(' ON ONLY %s ', indrelid::regclass),
                format(' ON %s ', indrelid::regclass)),
        format('COMMENT ON INDEX %s IS %L', indexrelid::regclass,
               obj_description(indexrelid, 'pg_class')),
        CASE WHEN indisclustered THEN
            format('ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, relname) END])
    FROM pg_index JOIN pg_class i ON i.oid = indexrelid
    LEFT JOIN pg_tablespace t ON t.oid = reltablespace
    WHERE indexrelid IN (SELECT sku_store.column_dependents(keys, 'pg_class'))
$$;
COMMENT ON FUNCTION sku_store.keys_index_ddl IS
    'Internal: the commands that make a column''s indexes again';

CREATE FUNCTION sku_store.keys_column_ddl(keys pg_attribute) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT unnest(ARRAY[
        format('COMMENT ON COLUMN %s.search_keys IS %L', keys.attrelid::regclass,
               col_description(keys.attrelid, keys.attnum)),
        CASE WHEN keys.attstattarget >= 0 THEN
            format('ALTER TABLE ONLY %s ALTER search_keys SET STATISTICS %s',
                   keys.attrelid::regclass, keys.attstattarget) END,
        CASE WHEN keys.attnotnull THEN
            format('ALTER TABLE %s ALTER search_keys SET NOT NULL', keys.attrelid::regclass) END])
    UNION ALL
    SELECT format('GRANT %s (search_keys) ON %s TO %s %s', privilege_type,
                  keys.attrelid::regclass, sku_store.grantee_name(grantee),
                  CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
    FROM aclexplode(keys.attacl)
    UNION ALL
    SELECT unnest(ARRAY[
        format('SET LOCAL default_tablespace = %L', coalesce(
            (SELECT spcname FROM pg_class i JOIN pg_tablespace t ON t.oid = reltablespace
             WHERE i.oid = conindid), '')),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
               pg_get_constraintdef(oid)),
        format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, conrelid::regclass,
               obj_description(oid, 'pg_constraint'))])
    FROM pg_constraint
    WHERE oid IN (SELECT sku_store.column_dependents(keys, 'pg_constraint')) AND conislocal
    UNION ALL
    SELECT unnest(ARRAY[
        pg_get_statisticsobjdef(oid),
        format('COMMENT ON STATISTICS %s IS %L', name, obj_description(oid, 'pg_statistic_ext')),
        format('ALTER STATISTICS %s SET STATISTICS %s', name, stxstattarget),
        format('ALTER STATISTICS %s OWNER TO %s', name, stxowner::regrole)])
    FROM pg_statistic_ext, format('%s.%I', stxnamespace::regnamespace, stxname) AS name
    WHERE oid IN (SELECT sku_store.column_dependents(keys, 'pg_statistic_ext'))
$$;
COMMENT ON FUNCTION sku_store.keys_column_ddl IS
    'Internal: the commands that give a column its settings, grants, constraints and statistics';

CREATE FUNCTION sku_store.drop_keys_indexes(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.run_commands(array_agg(format('DROP INDEX %s', indexrelid::regclass)))
    FROM sku_store.table_tree(catalog)
    JOIN pg_attribute keys ON (attrelid, attname) = (relation, 'search_keys'),
    pg_index
    WHERE indexrelid IN (SELECT sku_store.column_dependents(keys, 'pg_class'))
      AND indexrelid NOT IN (SELECT inhrelid FROM pg_inherits);
END
$$;
COMMENT ON FUNCTION sku_store.drop_keys_indexes IS
    'Internal: drops the indexes on the search keys of a catalog and its partitions';

CREATE FUNCTION sku_store.set_filter_fields(catalog regclass, filter_fields text[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    expression text := format('sku_store.make_search_keys(doc, %L)', filter_fields);
    tablespace text := current_setting('default_tablespace');
    -- Older servers must drop the column, and with it all that hangs on it.
    in_place boolean := current_setting('server_version_num')::int >= 170000;
    has_keys boolean;
    commands text[];
BEGIN
    EXECUTE format('LOCK %s', catalog);
    has_keys := EXISTS (SELECT FROM pg_attribute WHERE (attrelid, attname) = (catalog, 'search_keys'));

    -- Partitions come first, so that their parents adopt what they have.
    commands := ARRAY(
        SELECT ddl
        FROM sku_store.table_tree(catalog)
        JOIN pg_attribute keys ON (attrelid, attname) = (relation, 'search_keys'),
        unnest(ARRAY(SELECT sku_store.keys_index_ddl(keys))
               || ARRAY(SELECT sku_store.keys_column_ddl(keys) WHERE NOT in_place))
            WITH ORDINALITY AS d (ddl, n)
        WHERE ddl IS NOT NULL ORDER BY level DESC, relation, n);

    IF has_keys AND in_place THEN
        -- PostgreSQL would forget the names and tablespaces of partitions' indexes.
        PERFORM sku_store.drop_keys_indexes(catalog);
        EXECUTE format('ALTER TABLE %s ALTER search_keys SET EXPRESSION AS (%s)',
                       catalog, expression);
    ELSE
        IF has_keys THEN
            EXECUTE format('ALTER TABLE %s DROP COLUMN search_keys', catalog);
        END IF;
        EXECUTE format('ALTER TABLE %s ADD COLUMN search_keys sku_store.search_keys'
                       ' GENERATED ALWAYS AS (%s) STORED', catalog, expression);
    END IF;

    PERFORM sku_store.run_commands(commands);
    PERFORM set_config('default_tablespace', tablespace, true);
END
$$;
COMMENT ON FUNCTION sku_store.set_filter_fields IS
    'Internal: generates a catalog''s search keys with these fields';

-- A search compiles its filter once, for the fields of the table that it names.
CREATE FUNCTION sku_store.children_with_other_keys(catalog regclass) RETURNS SETOF regclass
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH tables AS (
        SELECT relation, pg_get_expr(adbin, adrelid) AS expression
        FROM sku_store.table_tree(catalog)
        JOIN pg_attribute ON (attrelid, attname) = (relation, 'search_keys')
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum))
    SELECT child.relation FROM tables parent, tables child
    WHERE parent.relation = catalog AND parent.expression IS NOT NULL
      AND child.expression IS DISTINCT FROM parent.expression
$$;
COMMENT ON FUNCTION sku_store.children_with_other_keys IS
    'Internal: the partitions and heirs of a catalog whose filter fields differ from its own';
