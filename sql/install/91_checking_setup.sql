-- Finding what grants, DDL and restores have left wrong around a catalog.

CREATE FUNCTION sku_store.check_rights(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    written_as_owner regclass[] := ARRAY(SELECT sku_store.companions(catalog)
                                         UNION ALL TABLE sku_store.own_relations);
BEGIN
    RETURN QUERY
    SELECT 'error', format('table %s differs from its catalog in %s', relation, aspect),
           format('ALTER TABLE %s %s;', relation, action)
    FROM sku_store.misalignments(catalog)
    UNION ALL
    SELECT 'error', format('%s lets role %s run code as the owner of %s',
                           object, stranger, relation), remedy
    FROM unnest(written_as_owner) AS relation, sku_store.borrowed_rights(relation)
    UNION ALL
    SELECT 'error', format('role %s can create in schema sku_store', role),
           format('REVOKE CREATE ON SCHEMA sku_store FROM %s;', role)
    FROM pg_namespace, aclexplode(nspacl), sku_store.grantee_name(grantee) AS role
    WHERE nspname = 'sku_store' AND privilege_type = 'CREATE' AND grantee <> nspowner
    UNION ALL
    -- From PostgreSQL 18, it fires at commit as the owner, but under the caller's path.
    SELECT 'warning', format('deferrable trigger %I on %s uses its caller''s search_path',
                             tgname, tgrelid::regclass),
           format('ALTER FUNCTION %s SET search_path = %s, pg_temp;', tgfoid::regprocedure,
                  relnamespace::regnamespace)
    FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid
    WHERE tgrelid = ANY (written_as_owner) AND tgdeferrable AND NOT tgisinternal
      AND NOT EXISTS (SELECT FROM unnest(proconfig) AS s WHERE s LIKE 'search\_path=%')
    UNION ALL
    SELECT 'warning', format('role %s has %s on %s', role, privileges, relation),
           format('REVOKE %s ON %s FROM %s;', privileges, relation, role)
    FROM (SELECT c.oid::regclass, sku_store.grantee_name(grantee),
                 string_agg(DISTINCT privilege_type, ', ')
          FROM pg_class c, aclexplode(relacl)
          WHERE grantee <> relowner AND CASE
              WHEN c.oid IN (TABLE sku_store.own_relations) THEN privilege_type <> 'SELECT'
              WHEN c.oid = ANY (written_as_owner) THEN privilege_type = 'TRIGGER'
              WHEN relispartition AND pg_partition_root(c.oid) = catalog THEN
                  NOT has_table_privilege(coalesce(pg_get_userbyid(nullif(grantee, 0)), 'public'),
                                          catalog, privilege_type) END
          GROUP BY 1, 2) AS excess (relation, role, privileges);
END
$$;
COMMENT ON FUNCTION sku_store.check_rights IS
    'Internal: finds ways around a catalog''s grants and policies, and to an owner''s rights';

CREATE FUNCTION sku_store.publications_allow_update(relation regclass) RETURNS boolean
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'sku_publications_allow_update';
COMMENT ON FUNCTION sku_store.publications_allow_update IS
    'Internal: whether a table''s replica identity suits its publications';

CREATE FUNCTION sku_store.check_publications(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'error', format('the replica identity of %s stops %s', c.oid::regclass, work),
           CASE relreplident
           WHEN 'd' THEN '-- Publish it whole, or with a row filter on its primary key alone.'
           ELSE format('ALTER TABLE %s REPLICA IDENTITY DEFAULT;', c.oid::regclass) END
    FROM (SELECT relation, 'every sale' FROM sku_store.table_tree(catalog)
          UNION ALL
          SELECT sku_store.companions(catalog), 'the calls that change its rows'
         ) AS written (relation, work)
    JOIN pg_class c ON c.oid = relation
    WHERE relkind = 'r' AND NOT sku_store.publications_allow_update(relation)
$$;
COMMENT ON FUNCTION sku_store.check_publications IS
    'Internal: finds the tables that a publication keeps from being updated';

CREATE FUNCTION sku_store.check_setup(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'error', format('table %s has other filter_fields, so searches miss products', child),
           'Detach it, give it the catalog''s with sku_store.configure_catalog(), and attach it again.'
    FROM sku_store.children_with_other_keys(catalog) AS child
    UNION ALL
    SELECT * FROM sku_store.check_publications(catalog)
    UNION ALL
    SELECT 'error', format('trigger %I on %s does not always fire', tgname, tgrelid::regclass),
           format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I;', tgrelid::regclass, tgname)
    FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
    WHERE relnamespace = 'sku_store'::regnamespace AND tgname IN ('add_to_enum', 'changed')
      AND tgenabled <> 'A'
    UNION ALL
    SELECT 'error', format('attributes and values that are listed but not valid: %s', count(*)),
           'UPDATE sku_store.vocabulary_terms SET code = code;'
    FROM sku_store.vocabulary_terms WHERE NOT sku_store.term_exists(scope, code)
    HAVING count(*) > 0
$$;
COMMENT ON FUNCTION sku_store.check_setup IS
    'Internal: finds what inheritance, publications and restores have broken';
