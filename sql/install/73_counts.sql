-- Counts and feeds.

CREATE FUNCTION sku_store.update_skus(
    catalog regclass, rows jsonb, counted_at timestamptz = NULL)
RETURNS TABLE (item int, product_id text, sku_id text, outcome text,
               stock int, held bigint, shortfall int, price numeric)
AS 'MODULE_PATHNAME', 'sku_update_skus' LANGUAGE c;
COMMENT ON FUNCTION sku_store.update_skus IS
    'Applies a feed of counts, prices and other SKU fields, and answers each row';

CREATE FUNCTION sku_store.adjust_stock(catalog regclass, lines jsonb, request_id text = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_adjust_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.adjust_stock IS
    'Records receipts, write-offs and transfers, all or nothing; safe to repeat with a request_id';

CREATE FUNCTION sku_store.stock_levels(catalog regclass, filter jsonb = '{}')
RETURNS TABLE (product_id text, sku_id text, attrs jsonb, price numeric, status text,
               stock int, held bigint, on_hand bigint, shortfall int,
               unshipped bigint, backorder_limit int, safety_stock int, locations jsonb)
AS 'MODULE_PATHNAME', 'sku_stock_levels' LANGUAGE c STABLE;
COMMENT ON FUNCTION sku_store.stock_levels IS
    'The sellable, promised and shelved units of each matching SKU';

CREATE FUNCTION sku_store.is_distributed(catalog regclass) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = catalog);
END
$$;
COMMENT ON FUNCTION sku_store.is_distributed IS 'Internal: whether Citus manages a table';
