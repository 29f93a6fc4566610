-- MongoDB's updateOne and updateMany.

CREATE FUNCTION sku_store.update_one(
    catalog regclass, filter jsonb, update jsonb, array_filters jsonb DEFAULT NULL,
    OUT matched_count bigint, OUT modified_count bigint, OUT doc jsonb, OUT version bigint)
    RETURNS SETOF record ROWS 1
    AS 'MODULE_PATHNAME', 'sku_update_one' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION sku_store.update_one(regclass, jsonb, jsonb, jsonb) IS
    'Applies MongoDB update operators to the first matching product in id order, and returns it';

CREATE FUNCTION sku_store.update_many(
    catalog regclass, filter jsonb, update jsonb, array_filters jsonb DEFAULT NULL,
    OUT matched_count bigint, OUT modified_count bigint)
    RETURNS SETOF record ROWS 1
    AS 'MODULE_PATHNAME', 'sku_update_many' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION sku_store.update_many(regclass, jsonb, jsonb, jsonb) IS
    'Applies MongoDB update operators to every matching product, all or nothing';

