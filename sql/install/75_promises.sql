-- The units that SKUs have promised, and the options that say where units are.

CREATE FUNCTION sku_store.drops_promise(before jsonb, after jsonb) RETURNS boolean
AS 'MODULE_PATHNAME', 'sku_drops_promise' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.drops_promise IS
    'Internal: whether a change of a product removes a SKU that has promised units';

CREATE FUNCTION sku_store.guard_promises() RETURNS trigger
AS 'MODULE_PATHNAME', 'sku_guard_promises' LANGUAGE c;
COMMENT ON FUNCTION sku_store.guard_promises IS
    'Internal: refuses a transaction that has removed a SKU with promised units';

CREATE FUNCTION sku_store.missing_promise_guards(catalog regclass)
RETURNS TABLE (name text, command text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT name, format('CREATE CONSTRAINT TRIGGER %I AFTER %s ON %s INITIALLY DEFERRED'
                        ' FOR EACH ROW WHEN (sku_store.drops_promise(OLD.doc, %s))'
                        ' EXECUTE FUNCTION sku_store.guard_promises();',
                        name, event, catalog, after)
    FROM (VALUES ('sku_store_promised_product', 'DELETE', 8, 'NULL'),
                 ('sku_store_promised_sku', 'UPDATE', 16, 'NEW.doc')
         ) AS needed (name, event, event_bit, after)
    WHERE NOT EXISTS (SELECT FROM pg_trigger
                      WHERE tgrelid = catalog AND tgtype & event_bit <> 0
                        AND tgfoid = 'sku_store.guard_promises'::regproc)
$$;
COMMENT ON FUNCTION sku_store.missing_promise_guards IS
    'Internal: the triggers that a catalog needs to keep its promised SKUs, and lacks';

CREATE FUNCTION sku_store.with_promises(doc sku_store.product, promises jsonb, were_gone boolean)
RETURNS sku_store.product
AS 'MODULE_PATHNAME', 'sku_with_promises' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.with_promises IS
    'Internal: the product with these held and unshipped units';

CREATE FUNCTION sku_store.with_locations(doc sku_store.product, places int[])
RETURNS sku_store.product
AS 'MODULE_PATHNAME', 'sku_with_locations' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.with_locations IS
    'Internal: the product for a list of locations in another order';

-- Nobody knows which of a line's units were returned, so it keeps those of the first locations.
CREATE FUNCTION sku_store.kept_by_location(origin jsonb, kept bigint, locations jsonb)
RETURNS bigint[] LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_agg(least(units, greatest(kept - (so_far - units), 0))::bigint ORDER BY place)
    FROM (SELECT place, units, sum(units) OVER (ORDER BY place) AS so_far
          FROM jsonb_array_elements_text(locations) WITH ORDINALITY AS listed (code, place),
               coalesce((origin -> code)::bigint, 0) AS units) AS taken
$$;
COMMENT ON FUNCTION sku_store.kept_by_location IS
    'Internal: how many of the units that an order''s line has kept came from each location';

-- "taken_from" has a number for each of the catalog's locations.
CREATE FUNCTION sku_store.ordered_units(catalog regclass)
RETURNS TABLE (product_id text, identity text, sku_id text, order_id text,
               held bigint, unshipped bigint, taken_from bigint[])
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    locations jsonb := coalesce(sku_store.catalog_settings(catalog) -> 'locations', '[]');
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT product_id, identity, min(sku_id), min(order_id) COLLATE "default",
               coalesce(sum(promised) FILTER (WHERE state = 'held'), 0)::bigint,
               coalesce(sum(promised) FILTER (WHERE state <> 'held'), 0)::bigint,
               ARRAY[%s]::bigint[]
        FROM (SELECT order_id, state, lines FROM %s WHERE lines @? '$[*].promised' OFFSET 0) AS o,
             jsonb_to_recordset(lines) AS line (product_id text, sku_id text, identity text,
                                                promised bigint, "from" jsonb),
             sku_store.kept_by_location("from", promised, %L) AS kept
        WHERE promised > 0 GROUP BY 1, 2
    $query$, (SELECT string_agg(format('sum(kept[%s])', place), ', ' ORDER BY place)
              FROM generate_series(1, jsonb_array_length(locations)) AS place),
       sku_store.companion(catalog, 'orders'), locations);
END
$$;
COMMENT ON FUNCTION sku_store.ordered_units IS
    'Internal: the units that a catalog''s orders say they were promised, by SKU';

-- Citus cannot join the products with the orders, so each product has its own statement.
CREATE FUNCTION sku_store.store_promises(catalog regclass, others text[], were_gone boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id text;
    promises jsonb;
BEGIN
    FOR id, promises IN
        SELECT product_id, coalesce(by_sku, '{}')
        FROM (SELECT product_id, jsonb_object_agg(coalesce(identity, ''), jsonb_build_object(
                         'held', held, 'unshipped', unshipped, 'from', taken_from)) AS by_sku
              FROM sku_store.ordered_units(catalog) GROUP BY 1) AS ordered
        FULL JOIN unnest(others) AS product_id USING (product_id)
    LOOP
        EXECUTE format('UPDATE %s SET doc = sku_store.with_promises(doc, $2, $3),'
                       ' version = version + 1'
                       ' WHERE id = $1 AND doc <> sku_store.with_promises(doc, $2, $3)', catalog)
        USING id, promises, were_gone;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.store_promises IS
    'Internal: gives the ordered products, and these others, the promises that the orders have';

CREATE FUNCTION sku_store.recount_promises(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
    resume text[];
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    resume := sku_store.suspend_catalog(catalog);
    PERFORM sku_store.store_promises(
        catalog, ARRAY(SELECT DISTINCT product_id FROM sku_store.wrong_units(catalog)), false);
    PERFORM sku_store.run_commands(resume);
    PERFORM sku_store.open_ledger(catalog)
    WHERE (sku_store.catalog_options(catalog) -> 'ledger')::boolean;
END
$$;
COMMENT ON FUNCTION sku_store.recount_promises IS
    'Makes each SKU''s held and unshipped units those of its orders, and lets its stock follow';

CREATE FUNCTION sku_store.unship_orders(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    ledger regclass := sku_store.companion(catalog, 'ledger');
BEGIN
    EXECUTE format($update$
        UPDATE %s SET lines = sku_store.unshipped_lines(lines, true)
        WHERE state IN ('placed', 'confirmed')
    $update$, orders);
    PERFORM sku_store.store_promises(catalog, '{}', true);
    EXECUTE format($update$
        UPDATE %s SET lines = sku_store.unshipped_lines(lines, false)
        WHERE state IN ('placed', 'confirmed') AND lines @? '$[*].from'
    $update$, orders);

    -- For a count that arrives late, those orders took nothing off the shelf.
    IF ledger IS NOT NULL THEN
        EXECUTE format($update$
            UPDATE %s SET shelved = 0
            WHERE (reason = 'order' AND shelved < 0) OR (reason = 'return' AND shelved > 0)
        $update$, ledger);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.unship_orders IS
    'Internal: takes the units of all placed and confirmed orders for unshipped';

CREATE FUNCTION sku_store.unshipped_lines(lines jsonb, keep_from boolean) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_agg(line - 'taken' - CASE WHEN keep_from THEN '' ELSE 'from' END
                     || jsonb_strip_nulls(jsonb_build_object('promised', nullif(kept, 0)))
                     ORDER BY n)
    FROM jsonb_array_elements(lines) WITH ORDINALITY AS l (line, n),
         LATERAL (SELECT (line -> 'quantity')::bigint - (line -> 'returned')::bigint) AS k (kept)
$$;
COMMENT ON FUNCTION sku_store.unshipped_lines IS
    'Internal: an order''s lines, with all that they have kept as promised';

CREATE FUNCTION sku_store.change_shipping(catalog regclass, old text, new text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
    resume text[];
    has_sales boolean;
    obstacle record;
BEGIN
    IF old = 'at_sale' AND new = 'reported' THEN
        RETURN;
    END IF;
    EXECUTE format('SELECT EXISTS (SELECT 1 FROM %s WHERE state IN (''placed'', ''confirmed''))',
                   sku_store.companion(catalog, 'orders')) INTO has_sales;
    -- An older snapshot may miss sales, and is refused here.
    IF old = 'reported' OR (new = 'reported' AND (has_sales OR
           current_setting('transaction_isolation') <> 'read committed')) THEN
        resume := sku_store.suspend_catalog(catalog);
    END IF;

    IF old = 'reported' THEN
        SELECT * INTO obstacle FROM sku_store.stock_levels(catalog)
        WHERE unshipped > 0 OR backorder_limit > 0 LIMIT 1;
        IF FOUND THEN
            RAISE object_not_in_prerequisite_state USING
                MESSAGE = format('catalog %s still needs "reported" shipping', catalog),
                DETAIL = format('SKU "%s" of product "%s" has %s unshipped units, '
                                'and a backorder_limit of %s.', obstacle.sku_id,
                                obstacle.product_id, obstacle.unshipped, obstacle.backorder_limit),
                HINT = 'First ship or cancel those orders, and set each backorder_limit to 0.';
        END IF;
    ELSIF new = 'reported' AND has_sales THEN
        PERFORM sku_store.unship_orders(catalog);
    END IF;
    PERFORM sku_store.run_commands(resume);
END
$$;
COMMENT ON FUNCTION sku_store.change_shipping IS
    'Internal: prepares a catalog for another value of its option shipping';

-- A SKU knows its locations by their places in the list.
CREATE FUNCTION sku_store.change_locations(catalog regclass, old text[], new text[]) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
    resume text[];
    obstacle record;
BEGIN
    IF new[:cardinality(old)] = old THEN
        RETURN;
    END IF;
    resume := sku_store.suspend_catalog(catalog);
    SELECT product_id, sku_id, key, value INTO obstacle
    FROM sku_store.stock_levels(catalog), jsonb_each(locations)
    WHERE key <> ALL (new) AND value <> '0' LIMIT 1;
    IF FOUND THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = format('cannot drop location "%s" while it has units', obstacle.key),
            DETAIL = format('It has %s of SKU "%s" of product "%s".',
                            obstacle.value, obstacle.sku_id, obstacle.product_id),
            HINT = 'First move them with sku_store.adjust_stock().';
    END IF;

    EXECUTE format('UPDATE %s SET doc = sku_store.with_locations(doc, $1), version = version + 1'
                   ' WHERE doc <> sku_store.with_locations(doc, $1)', catalog)
    USING ARRAY(SELECT array_position(new, code) FROM unnest(old) AS code);
    PERFORM sku_store.run_commands(resume);
END
$$;
COMMENT ON FUNCTION sku_store.change_locations IS
    'Internal: prepares a catalog for another list of locations';
