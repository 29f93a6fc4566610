-- Finding stock that its orders, its locations or its ledger do not account for.
--
-- Under row-level security a product that is missing may only be hidden.

CREATE FUNCTION sku_store.stored_units(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, identity text, held bigint, unshipped bigint,
               on_hand bigint)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT id COLLATE "default", sku ->> 'sku_id', state ->> 'id',
               coalesce(state -> 'held', '0')::bigint, coalesce(state -> 'unshipped', '0')::bigint,
               (state -> 'on_hand')::bigint
        FROM %s, jsonb_array_elements(doc -> 'skus') AS sku,
             jsonb_extract_path(sku, '_sku_store') AS state
        WHERE state ? 'id'
    $query$, catalog);
END
$$;
COMMENT ON FUNCTION sku_store.stored_units IS
    'Internal: what each SKU that has an identity says of its units';

-- "order_id" is set if the SKU is gone.
CREATE FUNCTION sku_store.wrong_units(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, order_id text, problem text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH stored AS (SELECT * FROM sku_store.stored_units(catalog))
    SELECT product_id, coalesce(s.sku_id, o.sku_id), CASE WHEN s.sku_id IS NULL THEN order_id END,
           format('has %s held and %s unshipped, but its orders have %s and %s',
                  s.held, s.unshipped, coalesce(o.held, 0), coalesce(o.unshipped, 0))
    FROM stored AS s FULL JOIN sku_store.ordered_units(catalog) AS o USING (product_id, identity)
    WHERE (s.held, s.unshipped) IS DISTINCT FROM (coalesce(o.held, 0), coalesce(o.unshipped, 0))
    UNION ALL
    SELECT product_id, sku_id, NULL,
           format('had %s on hand, but its stock of %s now needs %s', s.on_hand, stock, l.on_hand)
    FROM stored AS s JOIN sku_store.stock_levels(catalog) AS l USING (product_id, sku_id)
    WHERE s.on_hand IS NOT NULL AND greatest(s.on_hand, 0) <> l.on_hand
$$;
COMMENT ON FUNCTION sku_store.wrong_units IS
    'Internal: the SKUs whose units disagree with their orders or their stock';

CREATE FUNCTION sku_store.check_units(catalog regclass) RETURNS SETOF sku_store.finding
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    has_invalid boolean;
BEGIN
    RETURN QUERY SELECT 'error', format('trigger %I is missing', name), command
                 FROM sku_store.missing_promise_guards(catalog);
    EXECUTE format('SELECT EXISTS (SELECT 1 FROM %s'
                   ' WHERE sku_store.product_problem(doc) IS NOT NULL)', catalog) INTO has_invalid;
    IF has_invalid THEN
        RETURN;
    END IF;

    IF sku_store.has_old_orders(catalog) THEN
        RETURN NEXT ('error'::text, 'orders have the format of an earlier version'::text,
                     format('SELECT sku_store.upgrade_catalog(%L);', catalog));
    ELSIF has_table_privilege(orders, 'SELECT') AND NOT row_security_active(orders) THEN
        RETURN QUERY
        WITH wrong AS (SELECT * FROM sku_store.wrong_units(catalog) ORDER BY 1, 2, 4 LIMIT 1000)
        SELECT 'error', format('SKU "%s" of product "%s" %s', sku_id, product_id, problem),
               format('SELECT sku_store.recount_promises(%L);', catalog)
        FROM wrong WHERE order_id IS NULL
        UNION ALL
        SELECT 'warning', format('order "%s" was promised SKU "%s" of product "%s", which is gone',
                                 order_id, sku_id, product_id),
               'Cancel the order, or insert the product''s document again as it was stored.'
        FROM wrong WHERE order_id IS NOT NULL AND NOT row_security_active(catalog);
    END IF;

    IF sku_store.catalog_settings(catalog) -> 'locations' <> '[]' THEN
        RETURN QUERY
        SELECT 'error', format('SKU "%s" of product "%s" has %s on hand, but its locations have %s',
                               sku_id, product_id, on_hand, locations),
               'Count each location with sku_store.update_skus().'
        FROM sku_store.stock_levels(catalog)
        WHERE on_hand <> (SELECT sum(value::bigint) FROM jsonb_each(locations)) LIMIT 1000;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.check_units IS 'Internal: finds SKUs whose numbers do not add up';

CREATE FUNCTION sku_store.check_ledger(catalog regclass) RETURNS SETOF sku_store.finding
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ledger regclass := sku_store.companion(catalog, 'ledger');
    mend text := format('SELECT sku_store.open_ledger(%L);', catalog);
BEGIN
    IF NOT (sku_store.catalog_options(catalog) -> 'ledger')::boolean THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT 'error', format('trigger %I of table %s is missing', name, relation), mend
    FROM sku_store.missing_ledger_triggers(catalog) ORDER BY 2;

    IF has_table_privilege(ledger, 'SELECT') AND NOT row_security_active(ledger) THEN
        RETURN QUERY
        SELECT 'error',
               format('SKU "%s" of product "%s" has a stock of %s, but its ledger sums to %s',
                      sku_id, product_id, coalesce(stock, 0), recorded), mend
        FROM sku_store.ledger_balances(catalog)
        WHERE recorded <> coalesce(stock, 0)
          AND (stock IS NOT NULL OR NOT row_security_active(catalog))
        ORDER BY product_id, sku_id LIMIT 1000;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.check_ledger IS
    'Internal: finds SKUs whose ledger does not sum to their stock';
