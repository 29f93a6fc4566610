-- Moving the stock of one SKU.

CREATE TYPE sku_store.stock_result AS (
    outcome text, stock int, status text, price numeric, version bigint, replayed bool
);
COMMENT ON TYPE sku_store.stock_result IS
    'The answer of a stock call, with the SKU as the call left it';

CREATE FUNCTION sku_store.can_move_stock(doc sku_store.product, sku_id text, units bigint)
RETURNS bool
AS 'MODULE_PATHNAME', 'sku_can_move_stock' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.can_move_stock IS
    'Internal: whether a tracked SKU can take these units, or sell them if negative';

CREATE FUNCTION sku_store.move_stock(doc sku_store.product, sku_id text, units bigint)
RETURNS sku_store.product
AS 'MODULE_PATHNAME', 'sku_move_stock' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.move_stock IS
    'Internal: the product after that movement; unchanged if it is refused';

CREATE FUNCTION sku_store.decrement_stock(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_decrement_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.decrement_stock IS
    'Sells units of a SKU if it has them; safe to repeat with a request_id';

CREATE FUNCTION sku_store.increment_stock(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_increment_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.increment_stock IS
    'Adds units to a SKU; safe to repeat with a request_id';

CREATE FUNCTION sku_store.set_stock(
    catalog regclass, product_id text, sku_id text, stock bigint, expected bigint = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_set_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.set_stock IS
    'Sets the stock of a SKU, optionally only if it is as expected';

CREATE PROCEDURE sku_store.flash_decrement(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL,
    INOUT outcome text = NULL, INOUT stock int = NULL, INOUT status text = NULL,
    INOUT price numeric = NULL, INOUT version bigint = NULL, INOUT replayed bool = NULL)
AS 'MODULE_PATHNAME', 'sku_flash_decrement' LANGUAGE c;
COMMENT ON PROCEDURE sku_store.flash_decrement IS
    'decrement_stock for one very hot SKU: commits, frees the row, then waits for the WAL';

