/*
 * A catalog's format number, and the options that are plain values.  They are the
 * arguments of a constraint, and so follow the table into dumps, partitions and shards.
 */

CREATE FUNCTION sku_store.has_settings(format int, settings jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_has_settings' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.has_settings IS
    'Internal: always true; its arguments hold a catalog''s format and settings';

CREATE FUNCTION sku_store.current_format() RETURNS int
    AS 'MODULE_PATHNAME', 'sku_current_format' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.current_format IS
    'Internal: the format of the catalogs that this version serves';

CREATE FUNCTION sku_store.catalog_format(catalog regclass) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_catalog_format' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.catalog_format IS 'Internal: a catalog''s format';

CREATE FUNCTION sku_store.default_settings() RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_default_settings' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.default_settings IS 'Internal: every setting, with its default';

CREATE FUNCTION sku_store.catalog_settings(catalog regclass) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_catalog_settings' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_settings IS
    'Internal: the settings that a catalog has been given, without defaults';

-- NOT VALID spares the scan.
CREATE FUNCTION sku_store.store_settings(catalog regclass, changes jsonb) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp
SET client_min_messages = warning AS $$
DECLARE
    settings jsonb;
BEGIN
    EXECUTE format('LOCK %s', catalog);
    settings := sku_store.catalog_settings(catalog) || changes;
    EXECUTE format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS sku_store_settings', catalog);
    EXECUTE format('ALTER TABLE %s ADD CONSTRAINT sku_store_settings'
                   ' CHECK (sku_store.has_settings(%s, %L)) NOT VALID',
                   catalog, sku_store.current_format(), settings);
END
$$;
COMMENT ON FUNCTION sku_store.store_settings IS
    'Internal: changes the named settings of a catalog, and gives it the current format';
