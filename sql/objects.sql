\i test/fixtures/reset.sql
CREATE VIEW members AS
SELECT d.classid, d.objid, o.type, o.identity
FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
WHERE d.deptype = 'e'
  AND d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sku_store');
SELECT count(*) > 50 AS has_members FROM members;

-- Every object has a comment, save those that PostgreSQL makes beside another.
SELECT type, identity FROM members m
WHERE obj_description(objid, classid::regclass::name) IS NULL
  AND type <> 'operator family'
  AND NOT EXISTS (SELECT FROM pg_depend d
                  WHERE (d.classid, d.objid, d.deptype) = (m.classid, m.objid, 'i'));

-- No function looks names up in its caller's search_path.
SELECT identity FROM members m
JOIN pg_proc p ON (p.tableoid, p.oid) = (m.classid, m.objid)
JOIN pg_language l ON l.oid = p.prolang
WHERE l.lanname NOT IN ('c', 'internal') AND p.prosqlbody IS NULL
  AND NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (p.proconfig), false);

-- These are all that run with their owner's rights.
SELECT proname, has_function_privilege('public', oid, 'EXECUTE') AS public
FROM pg_proc WHERE pronamespace = 'sku_store'::regnamespace AND prosecdef ORDER BY 1;
