-- Finding SKU codes that a feed could not use.

CREATE FUNCTION sku_store.check_codes(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT 'warning',
               format('SKU codes that several products have: %%s, such as %%s', total,
                      string_agg(example, ', ' ORDER BY code)),
               format('SELECT sku_id, array_agg(product_id) FROM sku_store.stock_levels(%%L) '
                      'GROUP BY 1 HAVING count(*) > 1; -- a feed cannot name these by code', $1)
        FROM (SELECT code, format('"%%s" (%%s and %%s)', code, min(id), max(id)) AS example,
                     count(*) OVER () AS total
              FROM (SELECT id, (sku ->> 'sku_id') COLLATE "C" AS code
                    FROM %s, jsonb_path_query(doc, '$.skus[*]') AS sku) AS skus
              GROUP BY code HAVING min(id) <> max(id) ORDER BY code LIMIT 10) AS shared
        GROUP BY total$query$, catalog) USING catalog;
END
$$;
COMMENT ON FUNCTION sku_store.check_codes IS 'Internal: finds SKU codes that several products have';
