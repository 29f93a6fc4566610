-- Users' indexes, triggers, policies, views and grants are as they were.
SELECT pg_get_indexdef('own_index'::regclass), obj_description('own_index'::regclass);
SELECT tgrelid::regclass::text, tgname, tgenabled FROM pg_trigger
WHERE tgfoid = 'refuse_upgrade'::regproc ORDER BY 1, 2;
SELECT count(*) FROM everything;
SELECT has_function_privilege('regress_merchandiser', 'purge_history'::regproc, 'EXECUTE');
SET ROLE regress_owner;
SELECT count(*) FROM parted;
SET ROLE regress_merchandiser;
SELECT id FROM cheapest;
SELECT FROM define_value('size', 'xs', before => 's');
SELECT attr, code, label, retired FROM attr_options;
