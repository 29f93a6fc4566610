-- The shortfall and the ledger go on.
SELECT sku_id, stock, held, shortfall FROM stock_levels(:'catalog') ORDER BY sku_id;
SELECT outcome FROM cancel_order(:'catalog', 'short');
SELECT reason, change, stock, key FROM stock_history(:'catalog', 'p6', 'p6-a');
