-- Users' grants come back, and stay theirs: see begin.sql.
DO $$
DECLARE
    initial pg_init_privs[] := ARRAY(
        SELECT i FROM pg_init_privs i JOIN pg_proc p ON (classoid, objoid) = (p.tableoid, p.oid)
        WHERE pronamespace = 'sku_store'::regnamespace);
    command text;
BEGIN
    FOR command IN
        SELECT format(CASE WHEN NOT is_granted THEN 'REVOKE ALL ON ROUTINE %s FROM %s'
                           WHEN is_grantable THEN 'GRANT ALL ON ROUTINE %s TO %s WITH GRANT OPTION'
                           ELSE 'GRANT ALL ON ROUTINE %s TO %s' END, oid::regprocedure, grantee)
        FROM sku_store.users_grants JOIN pg_proc ON proname = name
        WHERE pronamespace = 'sku_store'::regnamespace
    LOOP
        EXECUTE command;
    END LOOP;

    DELETE FROM pg_init_privs USING pg_proc p
    WHERE (classoid, objoid) = (p.tableoid, p.oid) AND pronamespace = 'sku_store'::regnamespace;
    INSERT INTO pg_init_privs SELECT * FROM unnest(initial);
END
$$;
DROP TABLE sku_store.users_grants;
