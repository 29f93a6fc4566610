-- A step of upgrade_catalog.  Any other index that is missing was dropped on purpose.
CREATE FUNCTION sku_store.index_sale_windows(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text := format('CREATE INDEX %I ON %s USING %s',
                           sku_store.unused_name(catalog, suffix), catalog, definition)
                    FROM sku_store.missing_search_indexes(catalog) WHERE suffix = 'turns_idx';
BEGIN
    IF command IS NOT NULL THEN
        EXECUTE command;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.index_sale_windows IS
    'Internal: builds the index by which the clock finds the sale windows that are due';
