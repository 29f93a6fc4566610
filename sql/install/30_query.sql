-- The filter language.  It is STABLE because aliases in the vocabulary can change.

CREATE FUNCTION sku_store.matches(doc jsonb, filter jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_matches'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION sku_store.matches(jsonb, jsonb) IS
    'Whether a document satisfies a MongoDB filter; on a catalog''s doc, uses its indexes';

CREATE FUNCTION sku_store.doc_matches(doc jsonb, filter jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_matches'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION sku_store.doc_matches(jsonb, jsonb) IS
    'Internal: matches() that always reads the document, and that the planner never rewrites';


CREATE FUNCTION sku_store.fixed_filter(filter jsonb) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_fixed_filter' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.fixed_filter(jsonb) IS
    'Internal: its argument, which the planner knows to be the same for every row';
