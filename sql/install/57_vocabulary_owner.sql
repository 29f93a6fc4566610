-- On a managed server, the database's owner is the most that a shop has.
GRANT EXECUTE ON FUNCTION sku_store.define_attr, sku_store.define_value,
    sku_store.define_label, sku_store.retire_value, sku_store.merge_value,
    sku_store.drop_alias, sku_store.order_values TO pg_database_owner WITH GRANT OPTION;
