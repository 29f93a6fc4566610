-- Our BEFORE UPDATE trigger settles a row's stock and version, so it must see the row last.

CREATE FUNCTION sku_store.late_triggers(catalog regclass)
RETURNS TABLE (trigger oid, problem text, hint text)
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT late.oid,
           format('trigger %I would fire after %I, and its changes would go unchecked',
                  late.tgname, ours.tgname),
           format('ALTER TRIGGER %I ON %s RENAME TO %I;', late.tgname, late.tgrelid::regclass,
                  ('before_' || late.tgname)::name)
    FROM sku_store.table_tree(catalog)
    JOIN pg_trigger ours ON (ours.tgrelid, ours.tgfoid)
                          = (relation, 'sku_store.raise_version'::regproc)
    JOIN pg_trigger late ON late.tgrelid = relation AND late.tgname > ours.tgname
    -- The bits of FOR EACH ROW, BEFORE and UPDATE.
    WHERE late.tgtype & 19 = 19 AND late.tgparentid = 0
$$;
COMMENT ON FUNCTION sku_store.late_triggers IS
    'Internal: the triggers that could change a row after ours has checked it';

CREATE FUNCTION sku_store.guard_trigger_order() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changed record;
    refusal text;
BEGIN
    -- Only a catalog's owner needs rights on our objects.  A restore loads any dump.
    FOR changed IN
        SELECT objid, t.tgrelid
        FROM pg_event_trigger_ddl_commands() JOIN pg_trigger t ON t.oid = objid
        WHERE classid = 'pg_trigger'::regclass
          AND current_setting('check_function_bodies')::boolean
          AND EXISTS (SELECT FROM pg_trigger
                      WHERE tgrelid = t.tgrelid AND tgname = 'zz_sku_store_version')
    LOOP
        refusal := problem FROM sku_store.late_triggers(changed.tgrelid)
                   WHERE trigger = changed.objid;
        IF refusal IS NOT NULL THEN
            RAISE invalid_object_definition USING
                MESSAGE = refusal,
                HINT = 'Triggers fire in the order of their names, so begin its name '
                       'with a letter from a to y.';
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.guard_trigger_order IS
    'Internal: refuses a trigger that could change a row after ours has checked it';

CREATE EVENT TRIGGER sku_store_guard_trigger_order ON ddl_command_end
WHEN TAG IN ('ALTER TRIGGER', 'CREATE TRIGGER') EXECUTE FUNCTION sku_store.guard_trigger_order();
COMMENT ON EVENT TRIGGER sku_store_guard_trigger_order IS
    'Keeps our trigger the last to see an updated row';
