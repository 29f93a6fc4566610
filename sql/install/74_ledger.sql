-- The ledger: a companion table, and the triggers that write it.

CREATE FUNCTION sku_store.record_stock() RETURNS trigger
AS 'MODULE_PATHNAME', 'sku_record_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.record_stock IS
    'Internal: records a catalog''s changes of stock in its ledger';

CREATE FUNCTION sku_store.stock_history(catalog regclass, product_id text, sku_id text = NULL)
RETURNS TABLE (at timestamptz, sku_id text, change int, stock int,
               reason text, key text, role text, location text)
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
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint,
               lineage text, is_there boolean)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT product_id, coalesce(sku_id, lineage), stock, coalesce(recorded, 0),
               nullif(lineage, coalesce(sku_id, lineage)), sku_id IS NOT NULL
        FROM (SELECT id AS product_id, sku ->> 'sku_id' COLLATE "C" AS sku_id,
                     coalesce(sku #>> '{_sku_store,lineage}', sku ->> 'sku_id') COLLATE "C" AS lineage,
                     (sku ->> 'stock')::numeric::int AS stock
              FROM %s, jsonb_array_elements(doc -> 'skus') AS sku) AS stored
        FULL JOIN (SELECT product_id, coalesce(lineage, sku_id) AS lineage, sum(change) AS recorded
                   FROM %s GROUP BY 1, 2) AS entries USING (product_id, lineage)
        WHERE sku_id IS NOT NULL OR recorded <> 0
    $query$, catalog, sku_store.companion(catalog, 'ledger'));
END
$$;
COMMENT ON FUNCTION sku_store.ledger_balances IS
    'Internal: each SKU''s stock beside the sum of its changes in the ledger';

CREATE FUNCTION sku_store.latest_balances(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint,
               lineage text, is_there boolean)
AS 'MODULE_PATHNAME', 'sku_latest_balances' LANGUAGE c STRICT;
COMMENT ON FUNCTION sku_store.latest_balances IS
    'Internal: the same for the owner, past the transaction''s snapshot and the policies';

-- For products that were deleted while nothing noted it.
CREATE FUNCTION sku_store.note_deletions(catalog regclass, living text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format($insert$
        INSERT INTO %1$s (at, product_id, sku_id, reason, role)
        SELECT clock_timestamp(), product_id, '', 'deletion', current_user
        FROM %1$s WHERE NOT EXISTS (SELECT FROM unnest($1) AS id WHERE id = product_id)
        GROUP BY product_id
        HAVING max(at) IS DISTINCT FROM max(at) FILTER (WHERE reason = 'deletion')
    $insert$, sku_store.companion(catalog, 'ledger')) USING living;
END
$$;
COMMENT ON FUNCTION sku_store.note_deletions IS
    'Internal: ends the history of each product in the ledger but these';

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
        WITH balances AS (SELECT * FROM sku_store.latest_balances($1)),
        opened AS (
            INSERT INTO %1$s (at, counted_at, pid, change, stock, product_id, sku_id, lineage,
                              reason, role)
            SELECT $2, $2, is_there::int,
                   CASE WHEN stock IS NOT NULL OR recorded <> 0
                        THEN coalesce(stock, 0) - recorded END,
                   stock, product_id, sku_id, lineage, 'opening', current_user
            FROM balances)
        SELECT sku_store.note_deletions($1, ARRAY(SELECT product_id FROM balances WHERE is_there))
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

-- Folds each SKU's entries up to the cutoff into one opening.  If the SKU was untracked by
-- then, that is only a note; if it was gone, there is none.  A lone opening is not rewritten.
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
            WHERE at <= $1 AND (product_id, coalesce(lineage, sku_id)) IN (
                SELECT product_id, coalesce(lineage, sku_id) FROM %1$s
                WHERE at <= $1 AND ($2 IS NULL OR product_id = ANY ($2))
                GROUP BY 1, 2 HAVING count(*) > 1 OR min(reason) <> 'opening')
            RETURNING *),
        sums AS (
            SELECT product_id, coalesce(lineage, sku_id) AS lineage, max(at) AS at,
                   (array_agg(sku_id ORDER BY at DESC))[1] AS sku_id, sum(change) AS change,
                   max(at) FILTER (WHERE stock IS NOT NULL)
                       = max(at) FILTER (WHERE change IS NOT NULL) AS is_tracked,
                   max(at) = max(at) FILTER (WHERE change IS NULL) AS ends_in_note
            FROM folded WHERE reason <> 'deletion' GROUP BY 1, 2)
        INSERT INTO %1$s (at, counted_at, change, stock, product_id, sku_id, lineage, reason, role)
        SELECT at, at, CASE WHEN is_tracked THEN change END, CASE WHEN is_tracked THEN change END,
               product_id, sku_id, nullif(lineage, sku_id), 'opening', $3
        FROM sums WHERE is_tracked OR ends_in_note
    $fold$, ledger) USING cutoff, only_products, role;
END
$$;
COMMENT ON FUNCTION sku_store.fold_ledger IS
    'Internal: replaces each SKU''s old entries with an opening';
