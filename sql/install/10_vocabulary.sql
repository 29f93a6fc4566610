-- The vocabulary: where it is stored, and how it is read.
--
-- A term is an attribute name (in scope '') or a value's code (in the scope of
-- its attribute).  Type sku_store.enum_<attribute> alone says what is valid.  The
-- enums are not members of the extension, so a dump creates them before it loads
-- any document.  The tables only decorate them.

CREATE FUNCTION sku_store.fold_spelling(spelling text) RETURNS text
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_fold_spelling';
COMMENT ON FUNCTION sku_store.fold_spelling IS
    'Internal: a spelling without its letter case, width, outer spaces and normal form';

CREATE FUNCTION sku_store.is_term(scope text, code text) RETURNS boolean
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_is_term';
COMMENT ON FUNCTION sku_store.is_term IS
    'Internal: whether this has the form of an attribute name, or of a code';

CREATE FUNCTION sku_store.term_exists(scope text, code text) RETURNS boolean
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_term_exists';
COMMENT ON FUNCTION sku_store.term_exists IS
    'Internal: whether the enums have exactly this attribute name or code';

CREATE FUNCTION sku_store.resolve_term(scope text, spelling text) RETURNS text
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_resolve_term';
COMMENT ON FUNCTION sku_store.resolve_term IS
    'Internal: the attribute name or code that a spelling means, or an error';

-- src/vocabulary/tables.c knows the order of the columns and the indexes' names.
CREATE TABLE sku_store.vocabulary_terms (
    scope text COLLATE "C" CHECK (scope = '' OR sku_store.is_term('', scope)),
    code text COLLATE "C" CHECK (sku_store.is_term(scope, code)),
    label text,
    folded_label text COLLATE "C",
    position integer NOT NULL,
    retired boolean NOT NULL DEFAULT false,
    merged_into text COLLATE "C",
    labels jsonb, -- by locale
    folded_labels text[] COLLATE "C",
    ordered_by_hand boolean, -- of an attribute's values
    PRIMARY KEY (scope, code)
);
CREATE INDEX vocabulary_terms_by_label ON sku_store.vocabulary_terms (scope, folded_label);
CREATE INDEX vocabulary_terms_by_position ON sku_store.vocabulary_terms (scope, position);
CREATE INDEX vocabulary_terms_translated ON sku_store.vocabulary_terms (scope)
    WHERE folded_labels IS NOT NULL;
COMMENT ON TABLE sku_store.vocabulary_terms IS
    'Internal: labels, display position, retirement and merging of each attribute and value';

-- Codes are listed too, so that the key keeps codes and aliases from clashing.
CREATE TABLE sku_store.vocabulary_spellings (
    scope text COLLATE "C",
    code text COLLATE "C" NOT NULL,
    spelling text COLLATE "C",
    PRIMARY KEY (scope, spelling)
);
COMMENT ON TABLE sku_store.vocabulary_spellings IS
    'Internal: the folded aliases of each attribute and value';

SELECT pg_catalog.pg_extension_config_dump('sku_store.vocabulary_terms', '');
SELECT pg_catalog.pg_extension_config_dump('sku_store.vocabulary_spellings', '');

CREATE FUNCTION sku_store.vocabulary_changed() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'sku_vocabulary_changed';
COMMENT ON FUNCTION sku_store.vocabulary_changed IS
    'Internal: makes every session forget what it has cached of the vocabulary';

-- Citus must not forward this DDL: each worker runs the trigger for itself.
CREATE FUNCTION sku_store.add_term_to_enum() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
    SET citus.enable_ddl_propagation = off AS $$
DECLARE
    attr text := coalesce(nullif(NEW.scope, ''), NEW.code);
BEGIN
    IF NOT sku_store.term_exists('', attr) THEN
        EXECUTE format('CREATE TYPE sku_store.%I AS ENUM (%s)', 'enum_' || attr,
                       (SELECT string_agg(quote_literal(code), ', ' ORDER BY position)
                        FROM sku_store.vocabulary_terms WHERE scope = attr));
    END IF;
    IF NOT sku_store.term_exists(NEW.scope, NEW.code) THEN
        EXECUTE format('ALTER TYPE sku_store.%I ADD VALUE %L', 'enum_' || attr, NEW.code);
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION sku_store.add_term_to_enum IS
    'Internal: makes a new attribute or value valid';

-- Row triggers that always fire, so that a logical subscriber follows along.
CREATE TRIGGER add_to_enum AFTER INSERT OR UPDATE ON sku_store.vocabulary_terms
    FOR EACH ROW EXECUTE FUNCTION sku_store.add_term_to_enum();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON sku_store.vocabulary_terms
    FOR EACH ROW EXECUTE FUNCTION sku_store.vocabulary_changed();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON sku_store.vocabulary_spellings
    FOR EACH ROW EXECUTE FUNCTION sku_store.vocabulary_changed();
ALTER TABLE sku_store.vocabulary_terms
    ENABLE ALWAYS TRIGGER add_to_enum, ENABLE ALWAYS TRIGGER changed;
ALTER TABLE sku_store.vocabulary_spellings ENABLE ALWAYS TRIGGER changed;

CREATE VIEW sku_store.vocabulary_enums AS
SELECT substr(typname, length('enum_') + 1) AS attr, oid AS enum_type
FROM pg_catalog.pg_type
WHERE typnamespace = 'sku_store'::regnamespace AND typtype = 'e'
  AND typname LIKE 'enum\_%';
COMMENT ON VIEW sku_store.vocabulary_enums IS 'Internal: the enum type of each attribute';

CREATE FUNCTION sku_store.local_label(labels jsonb) RETURNS text
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_local_label';
COMMENT ON FUNCTION sku_store.local_label IS
    'Internal: the one of a term''s labels that suits sku_store.locale, or NULL';

CREATE VIEW sku_store.attr_options AS
SELECT e.attr,
       coalesce(sku_store.local_label(a.labels), a.label, e.attr COLLATE "default")
           AS attr_label,
       l.enumlabel::text AS code,
       coalesce(sku_store.local_label(v.labels), v.label, l.enumlabel::text COLLATE "default")
           AS label,
       row_number() OVER (PARTITION BY e.attr ORDER BY v.position, l.enumlabel)::integer
           AS sort_order,
       coalesce(v.retired, false) AS retired
FROM sku_store.vocabulary_enums e
JOIN pg_catalog.pg_enum l ON l.enumtypid = e.enum_type
LEFT JOIN sku_store.vocabulary_terms a ON a.scope = '' AND a.code = e.attr
LEFT JOIN sku_store.vocabulary_terms v ON v.scope = e.attr AND v.code = l.enumlabel::text
WHERE v.merged_into IS NULL
ORDER BY a.position, e.attr, sort_order;
COMMENT ON VIEW sku_store.attr_options IS
    'Every value of every attribute, with labels, in display order';

GRANT SELECT ON sku_store.vocabulary_terms, sku_store.vocabulary_spellings,
    sku_store.vocabulary_enums, sku_store.attr_options TO PUBLIC;

