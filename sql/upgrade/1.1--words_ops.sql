-- The order of the entries stays the same, so the indexes remain valid.
ALTER OPERATOR FAMILY sku_store.words_ops USING gin
    DROP FUNCTION 1 (sku_store.search_keys);
ALTER OPERATOR FAMILY sku_store.words_ops USING gin
    ADD FUNCTION 1 (sku_store.search_keys) sku_store.gin_compare_words;
