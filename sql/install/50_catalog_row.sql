/*
 * What keeps a catalog's rows consistent, and storing a whole product.
 */

CREATE FUNCTION sku_store.check_row(id text, doc sku_store.product, max_skus int)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_check_row' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.check_row IS
    'Internal: the constraint of a catalog; id equals _id, and the SKUs are within max_skus';

CREATE FUNCTION sku_store.fill_id() RETURNS trigger
    AS 'MODULE_PATHNAME', 'sku_fill_id' LANGUAGE C;
COMMENT ON FUNCTION sku_store.fill_id IS 'Internal: fills an omitted id from _id';

CREATE FUNCTION sku_store.raise_version() RETURNS trigger
    AS 'MODULE_PATHNAME', 'sku_raise_version' LANGUAGE C;
COMMENT ON FUNCTION sku_store.raise_version IS
    'Internal: raises the version of a changed row, and refuses a change of id';

CREATE FUNCTION sku_store.notify_change() RETURNS trigger
    AS 'MODULE_PATHNAME', 'sku_notify_change' LANGUAGE C;
COMMENT ON FUNCTION sku_store.notify_change IS
    'Internal: announces a change on the channel sku_store';

CREATE FUNCTION sku_store.put_product(catalog regclass, doc jsonb, if_revision text = NULL)
    RETURNS TABLE (outcome text, id text, version bigint)
    AS 'MODULE_PATHNAME', 'sku_put_product' LANGUAGE C ROWS 1;
COMMENT ON FUNCTION sku_store.put_product IS
    'Inserts or replaces a product; SKUs that are already stored keep their live stock';

