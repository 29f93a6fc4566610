/*
 * The options sort_fields and text_fields.  Like filter_fields, they are an argument of
 * the column search_keys, and their indexes are on that column.
 */

CREATE FUNCTION sku_store.catalog_sort_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_sort_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_sort_fields IS 'Internal: a catalog''s sort_fields';

CREATE FUNCTION sku_store.catalog_text_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_text_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_text_fields IS 'Internal: a catalog''s text_fields';

CREATE FUNCTION sku_store.catalog_key_fields(catalog regclass) RETURNS text[]
LANGUAGE sql STABLE STRICT
RETURN sku_store.join_key_fields(sku_store.catalog_filter_fields(catalog),
                                 sku_store.catalog_sort_fields(catalog),
                                 sku_store.catalog_text_fields(catalog));
COMMENT ON FUNCTION sku_store.catalog_key_fields IS
    'Internal: the fields that a catalog''s search keys are made with';

-- Ties go by rising id in both directions, so each direction needs an index.
-- It ends in the marks of the first filter field; see src/keys/marks.h.
-- A definition is spelled as pg_get_indexdef() spells it.
CREATE FUNCTION sku_store.listing_indexes(filter_fields text[], sort_fields text[],
                                          text_fields text[])
RETURNS TABLE (suffix text, definition text)
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH first_filter (field) AS (SELECT replace(unnest(filter_fields), '''', '''''') LIMIT 1)
    SELECT format('%s_%s_idx', left(regexp_replace(path, '[^a-zA-Z0-9]+', '_', 'g'), 20), way),
           format('btree (sku_store.stored_sort_key(search_keys, ''%s''::text, %s), id%s)',
                  replace(path, '''', ''''''), descending,
                  (SELECT format(', sku_store.field_mark(search_keys, ''%1$s''::text, false)'
                                 ', sku_store.field_mark(search_keys, ''%1$s''::text, true)', field)
                   FROM first_filter))
    FROM unnest(sort_fields) AS path,
         (VALUES ('asc', 'false'), ('desc', 'true')) AS ways (way, descending)
    UNION ALL
    SELECT 'words_idx', 'gin (search_keys sku_store.words_ops) WITH (gin_pending_list_limit = 64)'
    WHERE text_fields <> '{}'
    UNION ALL
    SELECT 'facets_idx', format('btree (sku_store.sole_field_mark(search_keys, ''%s''::text))'
                                ' INCLUDE (search_keys)', field)
    FROM first_filter
$$;
COMMENT ON FUNCTION sku_store.listing_indexes IS 'Internal: the indexes that these options need';

CREATE FUNCTION sku_store.indexes_defined_as(catalog regclass, definition text)
RETURNS SETOF pg_index
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
    SELECT * FROM pg_index
    WHERE indrelid = catalog AND (indpred IS NULL OR definition LIKE '%) WHERE (%')
      AND strpos(pg_get_indexdef(indexrelid), regexp_replace(definition, ' WITH \([^'']*$', '')) > 0
$$;
COMMENT ON FUNCTION sku_store.indexes_defined_as IS
    'Internal: a catalog''s indexes of one definition, whatever their storage options';

CREATE FUNCTION sku_store.set_key_fields(catalog regclass, filter_fields text[],
                                         sort_fields text[], text_fields text[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key_fields text[];
    index regclass;
    for_listings boolean := num_nonnulls(sort_fields, text_fields) > 0;
BEGIN
    IF NOT for_listings AND filter_fields IS NULL THEN
        RETURN;
    END IF;
    filter_fields := coalesce(filter_fields, sku_store.catalog_filter_fields(catalog));
    sort_fields := coalesce(sort_fields, sku_store.catalog_sort_fields(catalog));
    text_fields := coalesce(text_fields, sku_store.catalog_text_fields(catalog));
    key_fields := sku_store.join_key_fields(filter_fields, sort_fields, text_fields);
    IF key_fields = sku_store.catalog_key_fields(catalog) THEN
        RETURN;
    END IF;

    for_listings := for_listings OR filter_fields[1] IS DISTINCT FROM
                                    (sku_store.catalog_filter_fields(catalog))[1];
    FOR index IN
        SELECT indexrelid
        FROM (SELECT definition
              FROM sku_store.listing_indexes(sku_store.catalog_filter_fields(catalog),
                                             sku_store.catalog_sort_fields(catalog),
                                             sku_store.catalog_text_fields(catalog))
              EXCEPT
              SELECT definition
              FROM sku_store.listing_indexes(filter_fields, sort_fields, text_fields)) AS unused,
             sku_store.indexes_defined_as(catalog, definition)
    LOOP
        EXECUTE format('DROP INDEX %s', index);
    END LOOP;
    PERFORM sku_store.set_filter_fields(catalog, key_fields);
    IF for_listings THEN
        PERFORM sku_store.create_search_indexes(catalog);
    END IF;
    EXECUTE format('ANALYZE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.set_key_fields IS
    'Internal: changes the fields in a catalog''s search keys; a NULL leaves an option as it is';
