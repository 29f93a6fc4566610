-- Finding why a catalog's products are written by SQL statements, which is slower.

CREATE FUNCTION sku_store.direct_write_obstacle(catalog regclass) RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'sku_direct_write_obstacle';
COMMENT ON FUNCTION sku_store.direct_write_obstacle IS
    'Internal: what in a catalog''s definition rules out direct writes, or NULL';

CREATE FUNCTION sku_store.check_writes(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'warning', format('%s take the slower SQL way: %s', sales, cause),
           '-- Results are the same. Remove the cause only if sales need more speed.'
    FROM (SELECT 'sales', sku_store.direct_write_obstacle(catalog)
          UNION ALL
          SELECT 'sales by roles under its policies', 'the catalog has row-level security'
          FROM pg_class WHERE oid = catalog AND relrowsecurity
          UNION ALL
          SELECT DISTINCT format('sales by %s', coalesce(quote_ident(rolname), 'PUBLIC')),
                 'its grants are on columns'
          FROM pg_attribute, aclexplode(attacl) LEFT JOIN pg_roles ON pg_roles.oid = grantee
          WHERE attrelid = catalog AND attname = 'doc'
            AND has_column_privilege(coalesce(rolname, 'public'), catalog, 'doc', 'UPDATE')
            AND NOT has_table_privilege(coalesce(rolname, 'public'), catalog, privilege_type)
         ) AS slow (sales, cause)
    WHERE cause IS NOT NULL AND NOT EXISTS (SELECT FROM sku_store.check_publications(catalog))
$$;
COMMENT ON FUNCTION sku_store.check_writes IS
    'Internal: finds what keeps sales from writing directly';
