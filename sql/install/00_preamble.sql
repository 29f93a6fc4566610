\echo Use "CREATE EXTENSION sku_store" to load this file. \quit

DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() OPERATOR(pg_catalog.<>) 'UTF8' THEN
        RAISE EXCEPTION 'sku_store needs a database with encoding UTF8'
            USING ERRCODE = 'feature_not_supported',
                  DETAIL = pg_catalog.format('This database has encoding %s.',
                                             pg_catalog.getdatabaseencoding()),
                  HINT = 'Use CREATE DATABASE ... ENCODING ''UTF8'' TEMPLATE template0.';
    END IF;
END
$$;

-- The owner of our schema can add overloads, which our functions would then call
-- with other roles' rights.  A restore may bring such an owner along, so we take
-- the schema over rather than refuse it, unless it is too late for that.
DO $$
DECLARE
    script_path pg_catalog.text := pg_catalog.current_setting('search_path');
    stranger pg_catalog.text;
BEGIN
    SET LOCAL search_path = pg_catalog, pg_temp;
    IF (SELECT NOT rolsuper FROM pg_namespace JOIN pg_roles ON pg_roles.oid = nspowner
        WHERE nspname = 'sku_store') THEN
        SELECT min(pg_describe_object(classid, objid, 0)) INTO stranger FROM pg_depend
        WHERE (refclassid, refobjid) = ('pg_namespace'::regclass, 'sku_store'::regnamespace)
          AND classid IN ('pg_proc'::regclass, 'pg_operator'::regclass);
        IF stranger IS NOT NULL THEN
            RAISE object_not_in_prerequisite_state USING
                MESSAGE = 'schema sku_store is in use by a role that is not a superuser',
                DETAIL = format('It holds %s.', stranger),
                HINT = 'Rename or drop the schema first.';
        END IF;

        ALTER SCHEMA sku_store OWNER TO CURRENT_USER;
        FOR stranger IN
            SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
            FROM pg_namespace, aclexplode(nspacl)
            WHERE nspname = 'sku_store' AND grantee <> nspowner
        LOOP
            EXECUTE format('REVOKE CREATE ON SCHEMA sku_store FROM %s CASCADE', stranger);
        END LOOP;
        RAISE WARNING 'schema sku_store now belongs to the installing superuser';
    END IF;
    PERFORM set_config('search_path', script_path, true);
END
$$;

GRANT USAGE ON SCHEMA sku_store TO PUBLIC;

