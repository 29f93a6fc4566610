-- All that the extension defines, as text that has no OID in it.
SET search_path = pg_catalog;
CREATE TEMP VIEW members AS
SELECT classid, objid, (pg_identify_object(classid, objid, 0)).identity
FROM pg_depend
WHERE deptype = 'e'
  AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sku_store');
CREATE TEMP VIEW relations AS
SELECT c.* FROM pg_class c WHERE relnamespace = 'sku_store'::regnamespace;

SELECT extversion, extconfig::regclass[], extcondition, nspacl
FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'sku_store';
SELECT classid::regclass, identity, obj_description(objid, classid::regclass::name)
FROM members ORDER BY identity, classid;
SELECT identity, pg_get_functiondef(oid),
       ARRAY(SELECT unnest(coalesce(proacl, acldefault('f', proowner)))::text ORDER BY 1)
FROM members JOIN pg_proc p ON (p.tableoid, oid) = (classid, objid) ORDER BY 1;
SELECT identity, typtype, typinput, typoutput, typreceive, typsend, typanalyze, typalign,
       typstorage, typbasetype::regtype, typacl
FROM members JOIN pg_type t ON (t.tableoid, oid) = (classid, objid) ORDER BY 1;
SELECT identity, oprcode, oprresult::regtype, oprcom::regoperator, oprnegate::regoperator,
       oprrest, oprjoin, oprcanmerge, oprcanhash
FROM members JOIN pg_operator o ON (o.tableoid, oid) = (classid, objid) ORDER BY 1;
SELECT identity, pg_describe_object(a.tableoid, a.oid, 0)
FROM members
JOIN (SELECT tableoid, oid, amopfamily FROM pg_amop
      UNION ALL SELECT tableoid, oid, amprocfamily FROM pg_amproc) a
  ON ('pg_opfamily'::regclass, amopfamily) = (classid, objid)
ORDER BY 1, 2;
SELECT identity, evtevent, evtfoid::regproc, evtenabled, evttags
FROM members JOIN pg_event_trigger e ON (e.tableoid, oid) = (classid, objid) ORDER BY 1;

SELECT relname, relkind, relacl, reloptions, relreplident, relrowsecurity,
       CASE relkind WHEN 'v' THEN pg_get_viewdef(oid) WHEN 'i' THEN pg_get_indexdef(oid) END
FROM relations ORDER BY 1;
SELECT relname, attnum, attname, format_type(atttypid, atttypmod), attnotnull, attacl,
       attcollation::regcollation, pg_get_expr(adbin, adrelid), col_description(r.oid, attnum)
FROM relations r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
ORDER BY 1, 2;
SELECT conname, pg_get_constraintdef(oid)
FROM pg_constraint WHERE connamespace = 'sku_store'::regnamespace ORDER BY 1, 2;
SELECT pg_get_triggerdef(oid), tgenabled
FROM pg_trigger WHERE tgrelid IN (SELECT oid FROM relations) ORDER BY 1;
