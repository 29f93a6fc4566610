/*
 * A catalog's options.  Each is part of the table's own definition, so it is
 * dumped, renamed and dropped with the table.
 */

CREATE FUNCTION sku_store.catalog_filter_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_filter_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_filter_fields IS
    'The product fields that a catalog indexes';

CREATE FUNCTION sku_store.catalog_max_skus(catalog regclass) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_catalog_max_skus' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_max_skus IS
    'The most SKUs that a product of a catalog may have';

CREATE FUNCTION sku_store.set_max_skus(catalog regclass, max_skus int) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF max_skus NOT BETWEEN 1 AND 2048 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('max_skus must be from 1 to 2048, not %s', max_skus);
    END IF;
    IF EXISTS (SELECT FROM pg_constraint
               WHERE conrelid = catalog AND conname = 'sku_store_limits') THEN
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT sku_store_limits', catalog);
    END IF;
    EXECUTE format('ALTER TABLE %s ADD CONSTRAINT sku_store_limits'
                   ' CHECK (sku_store.check_row(id, doc, %s))', catalog, max_skus);
END
$$;
COMMENT ON FUNCTION sku_store.set_max_skus IS 'Internal: sets a catalog''s max_skus';

CREATE FUNCTION sku_store.set_notify(catalog regclass, notify boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    trigger_name name;
BEGIN
    -- DROP TRIGGER would lock the partitions first, and a sale locks them last.
    EXECUTE format('LOCK %s', catalog);
    FOR trigger_name IN
        SELECT tgname FROM pg_trigger
        WHERE tgrelid = catalog AND tgfoid = 'sku_store.notify_change'::regproc
    LOOP
        EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, catalog);
    END LOOP;

    IF notify THEN
        EXECUTE format('CREATE TRIGGER sku_store_notify AFTER INSERT OR UPDATE OR DELETE'
                       ' ON %s FOR EACH ROW EXECUTE FUNCTION sku_store.notify_change()',
                       catalog);
        EXECUTE format('CREATE TRIGGER sku_store_notify_truncate AFTER TRUNCATE'
                       ' ON %s EXECUTE FUNCTION sku_store.notify_change()', catalog);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.set_notify IS 'Internal: turns a catalog''s notify on or off';

