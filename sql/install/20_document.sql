/*
 * The document: its domains, and functions of one document.
 */

CREATE FUNCTION sku_store.check_attrs(attrs jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_check_attrs' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.check_attrs IS
    'Internal: the check of domain attrs; raises an error that says what is wrong';

CREATE FUNCTION sku_store.check_sku(sku jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_check_sku' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.check_sku IS
    'Internal: the check of domain sku; raises an error that says what is wrong';

CREATE FUNCTION sku_store.check_product(doc jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_check_product' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.check_product IS
    'Internal: the check of domain product; raises an error that says what is wrong';

CREATE DOMAIN sku_store.attrs AS jsonb CHECK (sku_store.check_attrs(VALUE));
COMMENT ON DOMAIN sku_store.attrs IS 'A flat object of defined attribute names and codes';

CREATE DOMAIN sku_store.sku AS jsonb CHECK (sku_store.check_sku(VALUE));
COMMENT ON DOMAIN sku_store.sku IS
    'One sellable variant: sku_id, attrs, price, stock and status';

CREATE DOMAIN sku_store.product AS jsonb CHECK (sku_store.check_product(VALUE));
COMMENT ON DOMAIN sku_store.product IS 'A product: _id, an array of skus, and any other fields';

CREATE FUNCTION sku_store.normalize_attrs(attrs jsonb) RETURNS sku_store.attrs
    AS 'MODULE_PATHNAME', 'sku_normalize_attrs' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.normalize_attrs IS
    'Turns any known spelling of attribute names and values into names and codes';

CREATE FUNCTION sku_store.revision(doc jsonb) RETURNS text
    AS 'MODULE_PATHNAME', 'sku_revision' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.revision IS
    'A digest of a product that an edit changes and a sale does not';

CREATE FUNCTION sku_store.attr_values(doc jsonb, attr text) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_attr_values' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.attr_values IS
    'The distinct codes that a product''s SKUs have for an attribute';

CREATE FUNCTION sku_store.statuses(doc jsonb) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_statuses' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.statuses IS 'The distinct statuses of a product''s SKUs';

CREATE FUNCTION sku_store.min_price(doc jsonb) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_min_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.min_price IS 'The lowest price of a product''s SKUs';

CREATE FUNCTION sku_store.max_price(doc jsonb) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_max_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.max_price IS 'The highest price of a product''s SKUs';

