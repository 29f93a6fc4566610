/*
 * A catalog's options as one JSON object.
 */

CREATE FUNCTION sku_store.catalog_options(catalog regclass) RETURNS jsonb
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT sku_store.default_settings() || sku_store.catalog_settings(catalog) || jsonb_build_object(
        'max_skus', sku_store.catalog_max_skus(catalog),
        'filter_fields', sku_store.catalog_filter_fields(catalog),
        'sort_fields', sku_store.catalog_sort_fields(catalog),
        'text_fields', sku_store.catalog_text_fields(catalog),
        'notify', EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog
                          AND tgfoid = 'sku_store.notify_change'::regproc),
        'ledger', EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog AND tgtype & 1 = 1
                          AND tgfoid = 'sku_store.record_stock'::regproc))
$$;
COMMENT ON FUNCTION sku_store.catalog_options IS 'Internal: all of a catalog''s options';

CREATE FUNCTION sku_store.changed_options(present jsonb, options jsonb) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_changed_options' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.changed_options IS
    'Internal: checks the form of options, and keeps those that differ from the present ones';

CREATE FUNCTION sku_store.option_fields(options jsonb, name text) RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT
RETURN CASE WHEN options ? name THEN ARRAY(SELECT jsonb_array_elements_text(options -> name)) END;
COMMENT ON FUNCTION sku_store.option_fields IS
    'Internal: an option that lists fields; NULL if it is absent';

CREATE FUNCTION sku_store.configure_catalog(catalog regclass, options jsonb = '{}')
RETURNS jsonb LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    present jsonb;
    changed jsonb;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    -- What these two mean for the stored units depends on their old values.
    IF sku_store.changed_options(sku_store.catalog_options(catalog), options)
       ?| '{shipping,locations}' THEN
        EXECUTE format('LOCK %s', catalog);
    END IF;
    present := sku_store.catalog_options(catalog);
    changed := sku_store.changed_options(present, options);
    PERFORM sku_store.change_shipping(catalog, present ->> 'shipping', changed ->> 'shipping')
    WHERE changed ? 'shipping';
    PERFORM sku_store.change_locations(catalog, sku_store.option_fields(present, 'locations'),
                                       sku_store.option_fields(changed, 'locations'));
    PERFORM sku_store.store_settings(catalog, jsonb_object_agg(key, value))
    FROM jsonb_each(changed) WHERE sku_store.default_settings() ? key;
    PERFORM sku_store.alter_catalog(catalog, (changed -> 'max_skus')::int,
                                    notify => (changed -> 'notify')::boolean);
    PERFORM sku_store.set_key_fields(catalog, sku_store.option_fields(changed, 'filter_fields'),
                                     sku_store.option_fields(changed, 'sort_fields'),
                                     sku_store.option_fields(changed, 'text_fields'));
    PERFORM sku_store.set_ledger(catalog, (changed -> 'ledger')::boolean);
    RETURN sku_store.catalog_options(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.configure_catalog IS
    'Changes the named options of a catalog, and returns them all';
