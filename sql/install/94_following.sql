-- A catalog's companions and partitions follow it through DDL.
--
-- They have row-level security, without policies, while it has.  Otherwise
-- GRANT ... ON ALL TABLES would show hidden products and their orders.

CREATE FUNCTION sku_store.misalignments(catalog regclass)
RETURNS TABLE (relation regclass, owner oid, aspect text, action text) ROWS 1
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT t.oid, t.relowner, aspect, action
    FROM pg_class parent, pg_class t, LATERAL (VALUES
        -- A partition with policies of its own keeps them in force.
        (1, 'row-level security',
         CASE WHEN parent.relrowsecurity THEN 'ENABLE' ELSE 'DISABLE' END
         || ' ROW LEVEL SECURITY',
         t.relrowsecurity <> parent.relrowsecurity
         AND (parent.relrowsecurity OR NOT t.relispartition
              OR NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t.oid))),
        (2, 'forced row-level security',
         CASE WHEN parent.relforcerowsecurity THEN 'FORCE' ELSE 'NO FORCE' END
         || ' ROW LEVEL SECURITY',
         t.relforcerowsecurity <> parent.relforcerowsecurity AND t.relispartition
         AND (parent.relforcerowsecurity
              OR NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t.oid))),
        (3, 'schema', 'SET SCHEMA ' || parent.relnamespace::regnamespace,
         t.relnamespace <> parent.relnamespace AND NOT t.relispartition),
        (4, 'owner', 'OWNER TO ' || parent.relowner::regrole, t.relowner <> parent.relowner)
    ) AS aspects (step, aspect, action, differs)
    WHERE parent.oid = catalog AND differs AND t.relkind IN ('r', 'p') AND t.oid IN (
        SELECT sku_store.companions(catalog)
        UNION ALL
        SELECT relation FROM sku_store.table_tree(catalog) WHERE parent.relkind = 'p')
    ORDER BY step, t.oid
$$;
COMMENT ON FUNCTION sku_store.misalignments IS
    'Internal: where companions and partitions differ from their catalog, and what mends that';

-- What the caller may not alter is left for check_catalog to report.
CREATE FUNCTION sku_store.align_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    unlike record;
BEGIN
    FOR unlike IN
        SELECT * FROM sku_store.misalignments(catalog) WHERE pg_has_role(owner, 'USAGE')
    LOOP
        EXECUTE format('ALTER TABLE %s %s', unlike.relation, unlike.action);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.align_companions IS
    'Internal: gives companions and partitions their catalog''s owner and row security';

CREATE FUNCTION sku_store.follow_catalog() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    catalog regclass;
BEGIN
    -- This runs for every owner's DDL, so it uses none of our objects, on which they may have
    -- no rights.  It skips changes of partitions: aligning those fires this trigger again.
    FOR catalog IN
        SELECT DISTINCT tgconstrrelid
        FROM pg_event_trigger_ddl_commands() JOIN pg_class c ON c.oid = objid
        JOIN pg_trigger ON tgconstrrelid = coalesce(pg_partition_root(objid), objid)
        JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE classid = 'pg_class'::regclass AND proname = 'companion_link'
          AND (NOT relispartition OR relkind = 'p' OR command_tag = 'CREATE TABLE')
    LOOP
        -- A Citus worker gets these changes from its coordinator.
        PERFORM sku_store.align_companions(catalog) WHERE NOT sku_store.is_citus_worker();
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.follow_catalog IS
    'Internal: aligns companions and partitions after DDL on a catalog';

CREATE EVENT TRIGGER sku_store_follow_catalog ON ddl_command_end
WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION sku_store.follow_catalog();
COMMENT ON EVENT TRIGGER sku_store_follow_catalog IS
    'Internal: companion tables follow their catalog''s owner, schema and row security';

CREATE EVENT TRIGGER sku_store_follow_new_partition ON ddl_command_end
WHEN TAG IN ('CREATE SCHEMA', 'CREATE TABLE') EXECUTE FUNCTION sku_store.follow_catalog();
COMMENT ON EVENT TRIGGER sku_store_follow_new_partition IS
    'Internal: a new partition gets its catalog''s owner and row security';

CREATE FUNCTION sku_store.follow_revoke() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'sku_follow_revoke';
COMMENT ON FUNCTION sku_store.follow_revoke IS
    'Internal: repeats a catalog''s REVOKE on its partitions';

CREATE EVENT TRIGGER sku_store_follow_revoke ON ddl_command_end
WHEN TAG IN ('REVOKE') EXECUTE FUNCTION sku_store.follow_revoke();
COMMENT ON EVENT TRIGGER sku_store_follow_revoke IS
    'Internal: partitions lose the grants that their catalog loses';

CREATE FUNCTION sku_store.guard_children() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parent regclass;
    child regclass;
BEGIN
    -- As for function bodies, a restore turns the check off, so that any dump loads.
    IF NOT current_setting('check_function_bodies')::boolean THEN
        RETURN;
    END IF;
    -- Only what this transaction did counts, so that an old difference can be undone.
    FOR parent IN
        SELECT DISTINCT inhparent
        FROM pg_event_trigger_ddl_commands() JOIN pg_inherits i ON objid IN (inhparent, inhrelid)
        JOIN pg_attribute a ON attrelid IN (inhparent, inhrelid) AND attname = 'search_keys'
        JOIN pg_type ON (pg_type.oid, typname) = (atttypid, 'search_keys')
        LEFT JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum)
        WHERE classid = 'pg_class'::regclass
          AND least(age(i.xmin), age(coalesce(d.xmin, a.xmin))) <= 0
    LOOP
        child := min(c) FROM sku_store.children_with_other_keys(parent) c;
        IF child IS NOT NULL THEN
            RAISE invalid_table_definition USING
                MESSAGE = format('table %s must have the filter_fields of its parent %s',
                                 child, parent),
                DETAIL = 'Searches of the parent would miss its products.',
                HINT = 'Detach it, give both the same with sku_store.configure_catalog(), '
                       'and attach it again.';
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.guard_children IS
    'Internal: refuses a partition or heir whose filter fields differ from its catalog''s';

CREATE EVENT TRIGGER sku_store_guard_children ON ddl_command_end
WHEN TAG IN ('ALTER TABLE', 'CREATE SCHEMA', 'CREATE TABLE')
EXECUTE FUNCTION sku_store.guard_children();
ALTER EVENT TRIGGER sku_store_guard_children ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER sku_store_guard_children IS
    'Keeps the filter fields the same throughout a catalog';

-- ENABLE TRIGGER ALL, as in pg_restore --disable-triggers, forgets ALWAYS.
CREATE FUNCTION sku_store.keep_firing_always() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    SELECT format('ALTER TABLE %s %s', tgrelid::regclass,
                  string_agg(format('ENABLE ALWAYS TRIGGER %I', tgname), ', ')) INTO command
    FROM pg_trigger
    WHERE tgenabled = 'O' AND tgname IN ('add_to_enum', 'changed') AND tgrelid IN (
        SELECT objid FROM pg_event_trigger_ddl_commands()
        WHERE classid = 'pg_class'::regclass AND schema_name = 'sku_store')
    GROUP BY tgrelid;
    IF FOUND THEN
        EXECUTE command;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.keep_firing_always IS
    'Internal: makes the vocabulary''s triggers fire always, once they are enabled again';

CREATE EVENT TRIGGER sku_store_keep_firing_always ON ddl_command_end
WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION sku_store.keep_firing_always();
COMMENT ON EVENT TRIGGER sku_store_keep_firing_always IS
    'Internal: keeps the vocabulary''s triggers firing on a logical subscriber';
