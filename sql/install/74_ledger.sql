-- The ledger: a companion table, and the triggers that write it.

CREATE FUNCTION sku_store.record_stock() RETURNS trigger
AS 'MODULE_PATHNAME', 'sku_record_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.record_stock IS
    'Internal: records a catalog''s changes of stock in its ledger';

CREATE FUNCTION sku_store.stock_history(catalog regclass, product_id text, sku_id text = NULL)
RETURNS TABLE (at timestamptz, sku_id text, change int, stock int,
               reason text, key text, role text)
AS 'MODULE_PATHNAME', 'sku_stock_history' LANGUAGE c;
COMMENT ON FUNCTION sku_store.stock_history IS
    'The recorded changes of a product''s stock, or of one SKU''s, oldest first';

-- PostgreSQL gives partitions their parent's row triggers, but not those on TRUNCATE.
CREATE FUNCTION sku_store.missing_ledger_triggers(catalog regclass)
RETURNS TABLE (relation regclass, name text, events text, level text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM (
        SELECT catalog, '_sku_store_ledger', 'AFTER INSERT OR UPDATE OR DELETE', 'ROW'
        UNION ALL
        SELECT oid, '_sku_store_ledger_truncate', 'BEFORE TRUNCATE', 'STATEMENT'
        FROM pg_class
        WHERE oid IN (SELECT catalog UNION SELECT relid FROM pg_partition_tree(catalog))
          AND relkind = 'r'
    ) AS needed (relation, name, events, level)
    WHERE NOT EXISTS (SELECT FROM pg_trigger
                      WHERE tgrelid = relation AND tgfoid = 'sku_store.record_stock'::regproc
                        AND (tgtype & 1 = 1) = (level = 'ROW'))
$$;
COMMENT ON FUNCTION sku_store.missing_ledger_triggers IS
    'Internal: the triggers that a catalog needs to keep a ledger, and lacks';

CREATE FUNCTION sku_store.ledger_balances(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT product_id, sku_id, stock, coalesce(recorded, 0)
        FROM (SELECT id AS product_id, sku ->> 'sku_id' COLLATE "C" AS sku_id,
                     (sku ->> 'stock')::numeric::int AS stock
              FROM %s, jsonb_array_elements(doc -> 'skus') AS sku) AS stored
        FULL JOIN (SELECT product_id, sku_id, sum(change) AS recorded FROM %s GROUP BY 1, 2)
            AS entries USING (product_id, sku_id)
        WHERE stock IS NOT NULL OR recorded <> 0
    $query$, catalog, sku_store.companion(catalog, 'ledger'));
END
$$;
COMMENT ON FUNCTION sku_store.ledger_balances IS
    'Internal: each SKU''s stock beside the sum of its changes in the ledger';

CREATE FUNCTION sku_store.latest_balances(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint)
AS 'MODULE_PATHNAME', 'sku_latest_balances' LANGUAGE c STRICT;
COMMENT ON FUNCTION sku_store.latest_balances IS
    'Internal: the same for the owner, past the transaction''s snapshot and the policies';

-- An opening entry acts as a stocktake: the ledger knows nothing of the time before it.
CREATE FUNCTION sku_store.open_ledger(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing record;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    IF sku_store.is_distributed(catalog) THEN
        RAISE feature_not_supported
            USING MESSAGE = format('distributed catalog %s cannot have a ledger', catalog),
                  DETAIL = 'Its triggers would run on the workers.';
    END IF;

    -- An order has locked its products before it writes them; this waits for it.
    EXECUTE format('LOCK %s IN EXCLUSIVE MODE', catalog);
    FOR missing IN SELECT * FROM sku_store.missing_ledger_triggers(catalog) LOOP
        EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH %s'
                       ' EXECUTE FUNCTION sku_store.record_stock()',
                       missing.name, missing.events, missing.relation, missing.level);
    END LOOP;
    PERFORM sku_store.create_companions(catalog);

    EXECUTE format($insert$
        INSERT INTO %s (at, counted_at, change, stock, product_id, sku_id, reason, role)
        SELECT $2, $2, coalesce(stock, 0) - recorded, stock, product_id, sku_id,
               'opening', current_user
        FROM sku_store.latest_balances($1)
    $insert$, sku_store.companion(catalog, 'ledger')) USING catalog, clock_timestamp();
END
$$;
COMMENT ON FUNCTION sku_store.open_ledger IS
    'Makes what a catalog''s ledger lacks, and brings it in line with the stock';

CREATE FUNCTION sku_store.set_ledger(catalog regclass, ledger boolean) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    recorder pg_trigger;
BEGIN
    IF ledger THEN
        PERFORM sku_store.open_ledger(catalog);
        RETURN;
    END IF;
    -- DROP TRIGGER would lock the partitions first, and a sale locks them last.
    EXECUTE format('LOCK %s', catalog);
    FOR recorder IN
        SELECT * FROM pg_trigger
        WHERE tgrelid IN (SELECT catalog UNION SELECT relid FROM pg_partition_tree(catalog))
          AND tgfoid = 'sku_store.record_stock'::regproc AND tgparentid = 0
    LOOP
        EXECUTE format('DROP TRIGGER %I ON %s', recorder.tgname, recorder.tgrelid::regclass);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.set_ledger IS
    'Internal: turns a catalog''s ledger on or off; its entries stay';

-- Folds each SKU's entries up to the cutoff into one opening, or into none if the SKU was gone
-- or untracked by then.  A lone opening is not rewritten.
CREATE FUNCTION sku_store.fold_ledger(cutoff timestamptz, only_products text[],
                                      catalog regclass, role text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ledger regclass := sku_store.companion(catalog, 'ledger');
BEGIN
    EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', ledger);
    EXECUTE format($fold$
        WITH folded AS (
            DELETE FROM %1$s
            WHERE at <= $1 AND (product_id, sku_id) IN (
                SELECT product_id, sku_id FROM %1$s
                WHERE at <= $1 AND ($2 IS NULL OR product_id = ANY ($2))
                GROUP BY 1, 2 HAVING count(*) > 1 OR min(reason) <> 'opening')
            RETURNING *)
        INSERT INTO %1$s (at, counted_at, change, stock, product_id, sku_id, reason, role)
        SELECT max(at), max(at), sum(change), sum(change), product_id, sku_id, 'opening', $3
        FROM folded GROUP BY product_id, sku_id
        HAVING max(at) FILTER (WHERE stock IS NOT NULL)
             = max(at) FILTER (WHERE change IS NOT NULL)
    $fold$, ledger) USING cutoff, only_products, role;
END
$$;
COMMENT ON FUNCTION sku_store.fold_ledger IS
    'Internal: replaces each SKU''s old entries with an opening';
