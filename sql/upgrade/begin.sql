-- Users' grants on our functions are put aside until end.sql.  A function that is made
-- again would lose them.  And a GRANT or REVOKE in this script would record them as the
-- extension's own, which pg_dump leaves out.
CREATE TABLE sku_store.users_grants AS
WITH functions AS (
    SELECT oid, proname,
           coalesce(proacl, acldefault('f', proowner)) AS present,
           coalesce(initprivs, acldefault('f', proowner)) AS initial
    FROM pg_proc LEFT JOIN pg_init_privs ON (classoid, objoid) = (pg_proc.tableoid, oid)
    WHERE pronamespace = 'sku_store'::regnamespace)
SELECT oid AS function, proname AS name,
       sku_store.grantee_name(grantee) AS grantee, bool_or(is_grantable) AS is_grantable,
       bool_or(is_present) AS is_granted
FROM functions, LATERAL (SELECT *, true AS is_present FROM aclexplode(present) UNION ALL
                         SELECT *, false FROM aclexplode(initial)) AS privileges
GROUP BY 1, 2, 3 HAVING bool_or(is_present) = bool_and(is_present);

DO $$
DECLARE
    change sku_store.users_grants;
BEGIN
    FOR change IN TABLE sku_store.users_grants LOOP
        EXECUTE format(CASE WHEN change.is_granted THEN 'REVOKE ALL ON ROUTINE %s FROM %s CASCADE'
                            ELSE 'GRANT ALL ON ROUTINE %s TO %s' END,
                       change.function::regprocedure, change.grantee);
    END LOOP;
END
$$;
