-- Making two values one.  src/editing/merge.c does the work on the catalogs.

CREATE FUNCTION sku_store.plan_merge(INOUT attr text, code text, into_code text,
                                     OUT source text, OUT target text, OUT earlier text[])
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
    attr := sku_store.resolve_term('', attr);
    source := sku_store.resolve_term(attr, code);
    target := sku_store.resolve_term(attr, into_code);
    code := sku_store.fold_spelling(code);
    earlier := ARRAY(SELECT t.code FROM sku_store.vocabulary_terms t
                     WHERE (t.scope, t.merged_into) = (attr, source));

    IF code = target THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('cannot merge value "%s" of attribute "%s" into itself', code, attr),
            HINT = 'To reverse a merge, first free the merged code with sku_store.drop_alias().';
    ELSIF source = target THEN
        source := NULL;
    ELSIF code = ANY (earlier) THEN
        RAISE duplicate_object USING
            MESSAGE = format('"%s" already means value "%s" of attribute "%s"', code, source, attr),
            HINT = format('To merge all of that value, name it as "%s".', source);
    ELSIF ARRAY[target] = ARRAY(SELECT t.code FROM sku_store.vocabulary_terms t
                                WHERE t.scope = attr AND t.code IN (source, target)
                                  AND t.retired) THEN
        RAISE check_violation USING
            MESSAGE = format('value "%s" of attribute "%s" is retired', target, attr),
            HINT = 'Merge the other way, or bring it back with sku_store.define_value().';
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.plan_merge IS
    'Internal: the codes of a merge, and those merged into its source; no source if it is a repeat';

CREATE FUNCTION sku_store.all_catalogs() RETURNS SETOF regclass
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT c.oid FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE a.attname = 'search_keys' AND a.atttypid = 'sku_store.search_keys'::regtype
      AND a.attgenerated <> '' AND c.relkind IN ('r', 'p') AND NOT c.relispartition
      AND NOT pg_is_other_temp_schema(c.relnamespace)
    ORDER BY c.oid
$$;
COMMENT ON FUNCTION sku_store.all_catalogs IS
    'Internal: the catalogs of this database, without other sessions'' temporary ones';

CREATE FUNCTION sku_store.record_merge(attr text, source text, target text) RETURNS void
    LANGUAGE sql
BEGIN ATOMIC
    SELECT sku_store.store_term(attr, source), sku_store.store_term(attr, target);
    UPDATE sku_store.vocabulary_spellings SET code = target
    WHERE (scope, code) = (attr, source);
    -- Touch the target's row, so that a concurrent merge of the target, whose snapshot misses
    -- this merge, gets a serialization failure.
    UPDATE sku_store.vocabulary_terms
    SET merged_into = nullif(target, code), retired = retired AND code = target
    WHERE scope = attr AND (code IN (source, target) OR merged_into = source);
END;
COMMENT ON FUNCTION sku_store.record_merge IS
    'Internal: makes every spelling of one value mean another';

CREATE FUNCTION sku_store.merge_value(attr text, code text, into_code text) RETURNS bigint
    AS 'MODULE_PATHNAME', 'sku_merge_value' LANGUAGE C;
COMMENT ON FUNCTION sku_store.merge_value IS
    'Makes a value an alias of another, in every catalog, and counts the products changed';

REVOKE ALL ON FUNCTION sku_store.record_merge, sku_store.merge_value FROM PUBLIC;
