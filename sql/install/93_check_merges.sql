-- Finding what has come back after a merge.

CREATE FUNCTION sku_store.check_merges(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    used record;
BEGIN
    IF NOT EXISTS (SELECT FROM sku_store.vocabulary_terms WHERE merged_into IS NOT NULL) THEN
        RETURN;
    END IF;
    FOR used IN EXECUTE format(
        $query$SELECT pair ->> 'key' AS attr, pair ->> 'value' AS code, count(*) AS skus
               FROM %s, jsonb_path_query(doc, '$.skus[*].attrs.keyvalue()', '{}', true) AS pair
               GROUP BY 1, 2 ORDER BY 1, 2$query$, catalog)
    LOOP
        RETURN QUERY
        SELECT 'warning', format('SKUs whose %s "%s" has been merged: %s',
                                 scope, code, used.skus),
               format('SELECT sku_store.merge_value(%L, %L, %L);', scope, code, merged_into)
        FROM sku_store.vocabulary_terms
        WHERE (scope, code) = (used.attr, used.code) AND merged_into IS NOT NULL;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.check_merges IS
    'Internal: finds merged codes that plain SQL has stored again';
