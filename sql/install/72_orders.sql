-- Orders, holds and returns.

CREATE FUNCTION sku_store.place_order(
    catalog regclass, order_id text, lines jsonb, hold interval = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_place_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.place_order IS
    'Sells all of the lines or none, for good or as a hold; safe to repeat';

CREATE FUNCTION sku_store.amend_order(
    catalog regclass, order_id text,
    lines jsonb = NULL, hold interval = NULL, request_id text = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_amend_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.amend_order IS
    'Gives an unconfirmed order a new basket, all or nothing, or restarts its hold';

CREATE FUNCTION sku_store.confirm_order(catalog regclass, order_id text)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_confirm_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.confirm_order IS
    'Turns a hold into a sale, unless it has been given back';

CREATE FUNCTION sku_store.cancel_order(
    catalog regclass, order_id text, lines jsonb = NULL, request_id text = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_cancel_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.cancel_order IS
    'Gives back all that remains of an order, or the named lines with a request_id';

CREATE FUNCTION sku_store.release_hold(catalog regclass, order_id text)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_release_hold' LANGUAGE c;
COMMENT ON FUNCTION sku_store.release_hold IS
    'Gives back a hold, but never an order that has been paid';

CREATE FUNCTION sku_store.ship_order(
    catalog regclass, order_id text,
    lines jsonb = NULL, location text = NULL, request_id text = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_ship_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.ship_order IS
    'Takes all that remains of an order off the shelf, or the named lines with a request_id';

CREATE FUNCTION sku_store.revive_order(catalog regclass, order_id text, hold interval = NULL)
RETURNS TABLE (outcome text, lines jsonb, replayed bool) ROWS 1
AS 'MODULE_PATHNAME', 'sku_revive_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.revive_order IS
    'Takes an expired order''s units again at its prices, and confirms it or holds it anew';

CREATE FUNCTION sku_store.get_order(catalog regclass, order_id text) RETURNS jsonb
AS 'MODULE_PATHNAME', 'sku_get_order' LANGUAGE c;
COMMENT ON FUNCTION sku_store.get_order IS
    'An order''s state, times and lines; NULL if there is no such order';

CREATE FUNCTION sku_store.expire_holds(catalog regclass, max_orders int = 1000)
RETURNS bigint
AS 'MODULE_PATHNAME', 'sku_expire_holds' LANGUAGE c;
COMMENT ON FUNCTION sku_store.expire_holds IS
    'Gives back holds that are past their time, oldest first, and counts them';

CREATE FUNCTION sku_store.purge_history(catalog regclass, older_than interval)
RETURNS bigint
AS 'MODULE_PATHNAME', 'sku_purge_history' LANGUAGE c;
COMMENT ON FUNCTION sku_store.purge_history IS
    'Forgets old orders and request keys, except those with promised units, and counts them';

