-- A step of upgrade_catalog, for revive_order.

-- An expired order counts all its units as returned.  Only the request keys tell which of
-- them the buyer had cancelled, and revive_order must not take again.
CREATE FUNCTION sku_store.note_lapsed_lines(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    requests regclass := sku_store.companion(catalog, 'requests');
    id text;
    cancelled jsonb;
BEGIN
    IF orders IS NULL OR requests IS NULL THEN
        RETURN;
    END IF;
    FOR id, cancelled IN EXECUTE format($query$
        SELECT call ->> 'order_id', jsonb_agg(line)
        FROM (SELECT call FROM %s WHERE call ->> 'function' = 'cancel_order' OFFSET 0) AS calls,
             jsonb_array_elements(call -> 'lines') AS line
        GROUP BY 1
    $query$, requests) LOOP
        EXECUTE format('UPDATE %s SET cancellation = sku_store.lines_without(lines, $2)'
                       ' WHERE order_id = $1 AND state = ''expired''', orders) USING id, cancelled;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.note_lapsed_lines IS
    'Internal: records what remained of the orders that expired after a partial cancellation';

CREATE FUNCTION sku_store.lines_without(lines jsonb, cancelled jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_agg(line || jsonb_build_object('quantity', kept) ORDER BY n)
    FROM jsonb_array_elements(lines) WITH ORDINALITY AS l (line, n),
         LATERAL (SELECT (line -> 'quantity')::bigint - coalesce(sum(quantity), 0)
                  FROM jsonb_to_recordset(cancelled) AS c (product_id text, sku_id text, quantity bigint)
                  WHERE (product_id, sku_id) = (line ->> 'product_id', line ->> 'sku_id')) AS k (kept)
    WHERE kept > 0
$$;
COMMENT ON FUNCTION sku_store.lines_without IS 'Internal: an order''s lines, less some of their units';
