-- Changing the vocabulary.

CREATE FUNCTION sku_store.check_term(scope text, code text, label text, aliases text[])
    RETURNS void LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    max_bytes CONSTANT integer := 1000;
    max_aliases CONSTANT integer := 1000;
    spelling text;
BEGIN
    IF code IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = format(
            '%s must not be null', CASE scope WHEN '' THEN 'attribute name' ELSE 'code' END);
    ELSIF scope = '' AND NOT sku_store.is_term(scope, sku_store.fold_spelling(code)) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('invalid attribute name "%s"', left(code, 80)),
            DETAIL = 'A name matches [a-z][a-z0-9_]* and has at most 48 bytes.',
            HINT = 'Give any other spelling as the label or as an alias.';
    ELSIF NOT sku_store.is_term(scope, sku_store.fold_spelling(code)) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('invalid code "%s" for attribute "%s"', left(code, 80), scope),
            DETAIL = 'A code is letters and digits, joined by "-" or ".", in at most 63 bytes.',
            HINT = 'Give any other spelling as the label or as an alias.';
    ELSIF cardinality(aliases) > max_aliases THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('cannot define more than %s aliases in one call', max_aliases);
    END IF;

    FOREACH spelling IN ARRAY coalesce(aliases, '{}') LOOP
        IF coalesce(sku_store.fold_spelling(spelling), '') = '' THEN
            RAISE invalid_parameter_value USING MESSAGE = 'an alias must not be null or blank';
        END IF;
    END LOOP;
    FOREACH spelling IN ARRAY ARRAY(SELECT unnest(aliases)) || label LOOP
        IF greatest(octet_length(spelling),
                    octet_length(sku_store.fold_spelling(spelling))) > max_bytes THEN
            RAISE program_limit_exceeded USING
                MESSAGE = format('label or alias "%s..." is too long', left(spelling, 20)),
                DETAIL = format('The limit is %s bytes.', max_bytes);
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.check_term IS 'Internal: refuses a malformed definition';

CREATE FUNCTION sku_store.label_meaning(scope text, spelling text) RETURNS text
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
    RETURN (SELECT min(code) FROM (
                SELECT coalesce(t.merged_into, t.code) FROM sku_store.vocabulary_terms t
                WHERE t.scope = scope AND t.folded_label = spelling
                UNION
                SELECT coalesce(t.merged_into, t.code) FROM sku_store.vocabulary_terms t
                WHERE t.scope = scope AND t.folded_labels IS NOT NULL
                  AND spelling = ANY (t.folded_labels)) AS meanings (code)
            HAVING count(*) = 1);
END
$$;
COMMENT ON FUNCTION sku_store.label_meaning IS
    'Internal: the only attribute or value that has this folded label, or NULL';

CREATE FUNCTION sku_store.add_spelling(scope text, code text, spelling text) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    meaning text;
BEGIN
    SELECT s.code INTO meaning FROM sku_store.vocabulary_spellings s
    WHERE (s.scope, s.spelling) = (add_spelling.scope, add_spelling.spelling);

    IF NOT FOUND THEN
        IF sku_store.term_exists(scope, spelling) THEN
            meaning := spelling;
        ELSIF spelling <> code THEN
            meaning := sku_store.label_meaning(scope, spelling);
        END IF;
        -- A row that our snapshot cannot see makes this a serialization failure.
        INSERT INTO sku_store.vocabulary_spellings VALUES (scope, code, spelling)
            ON CONFLICT DO NOTHING;
    END IF;

    IF meaning <> code THEN
        RAISE duplicate_object USING MESSAGE = CASE scope
            WHEN '' THEN format('"%s" already means attribute "%s"', spelling, meaning)
            ELSE format('"%s" already means value "%s" of attribute "%s"',
                        spelling, meaning, scope) END,
            HINT = CASE scope
                WHEN '' THEN 'sku_store.drop_alias() frees an alias.'
                ELSE 'sku_store.merge_value() makes two values one, '
                     'and sku_store.drop_alias() frees an alias.' END;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.add_spelling IS
    'Internal: gives a folded spelling a meaning, unless it has another';

-- Enums outlive DROP EXTENSION, and a new install finds them without rows.
CREATE FUNCTION sku_store.adopt_terms(scope text) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO sku_store.vocabulary_terms (scope, code, position)
    SELECT adopt_terms.scope, found.code,
           row_number() OVER (ORDER BY found.code)
           + (SELECT coalesce(max(t.position), 0) FROM sku_store.vocabulary_terms t
              WHERE t.scope = adopt_terms.scope)
    FROM (SELECT e.attr FROM sku_store.vocabulary_enums e WHERE adopt_terms.scope = ''
          UNION ALL
          SELECT o.code FROM sku_store.attr_options o WHERE o.attr = adopt_terms.scope
          EXCEPT
          SELECT t.code FROM sku_store.vocabulary_terms t WHERE t.scope = adopt_terms.scope
         ) AS found (code)
    ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION sku_store.adopt_terms IS
    'Internal: gives a row to each attribute or value that only an enum knows';

CREATE FUNCTION sku_store.term_is_stored(scope text, code text, label text,
                                         spellings text[], before text, retired boolean)
    RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
    RETURN sku_store.term_exists(scope, code) AND EXISTS (
        SELECT FROM sku_store.vocabulary_terms t
        WHERE (t.scope, t.code, t.retired) = (scope, code, coalesce(retired, t.retired))
          AND (label IS NULL OR t.label = label)
          AND (before IS NULL OR t.merged_into IS NOT NULL OR before = (
                  SELECT n.code FROM sku_store.vocabulary_terms n
                  WHERE n.scope = scope AND n.position > t.position AND n.merged_into IS NULL
                  ORDER BY n.position LIMIT 1))
          AND NOT EXISTS (
                  SELECT FROM unnest(spellings) AS wanted (spelling)
                  WHERE coalesce(t.merged_into, code) IS DISTINCT FROM (
                      SELECT s.code FROM sku_store.vocabulary_spellings s
                      WHERE (s.scope, s.spelling) = (scope, wanted.spelling))));
END
$$;
COMMENT ON FUNCTION sku_store.term_is_stored IS
    'Internal: whether a definition would change nothing';

CREATE FUNCTION sku_store.set_ordered_by_hand(attr text, by_hand boolean) RETURNS void
    LANGUAGE sql
BEGIN ATOMIC
    UPDATE sku_store.vocabulary_terms SET ordered_by_hand = by_hand
    WHERE (scope, code) = ('', attr) AND coalesce(ordered_by_hand, false) <> by_hand;
END;
COMMENT ON FUNCTION sku_store.set_ordered_by_hand IS
    'Internal: notes whether an import must leave the order of an attribute''s values alone';
REVOKE ALL ON FUNCTION sku_store.set_ordered_by_hand FROM PUBLIC;

CREATE FUNCTION sku_store.place_term(scope text, code text, before text) RETURNS integer
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    max_terms CONSTANT integer := CASE scope WHEN '' THEN 1000 ELSE 10000 END;
    last_place integer;
    place integer;
BEGIN
    IF before IS NOT NULL
       OR NOT EXISTS (SELECT FROM sku_store.vocabulary_terms t WHERE t.scope = scope) THEN
        PERFORM sku_store.adopt_terms(scope);
    END IF;
    SELECT t.position INTO last_place FROM sku_store.vocabulary_terms t
    WHERE t.scope = scope ORDER BY t.position DESC LIMIT 1;

    IF last_place >= max_terms AND NOT sku_store.term_exists(scope, code) THEN
        IF (SELECT count(*) FROM sku_store.vocabulary_terms t WHERE t.scope = scope)
           >= max_terms THEN
            RAISE program_limit_exceeded USING MESSAGE = CASE scope
                WHEN '' THEN format('cannot define more than %s attributes', max_terms)
                ELSE format('attribute "%s" cannot have more than %s values',
                            scope, max_terms) END;
        END IF;
    END IF;

    SELECT t.position INTO place FROM sku_store.vocabulary_terms t
    WHERE (t.scope, t.code) = (scope, coalesce(before, code));
    IF before IS NOT NULL THEN
        UPDATE sku_store.vocabulary_terms t SET position = t.position + 1
        WHERE t.scope = scope AND t.position >= place;
        PERFORM sku_store.set_ordered_by_hand(scope, true);
    END IF;
    RETURN coalesce(place, last_place + 1, 1);
END
$$;
COMMENT ON FUNCTION sku_store.place_term IS
    'Internal: makes room for an attribute or value, and returns its display position';

-- The settings keep plans on the indexes, even if they were made for empty tables.
CREATE FUNCTION sku_store.store_term(scope text, code text, label text = NULL,
                                     aliases text[] = NULL, before text = NULL,
                                     retired boolean = NULL) RETURNS text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
DECLARE
    spellings text[];
    place integer;
BEGIN
    PERFORM sku_store.check_term(scope, code, label, aliases);
    code := sku_store.fold_spelling(code);
    spellings := code || ARRAY(SELECT sku_store.fold_spelling(unnest(aliases)));
    before := nullif(sku_store.resolve_term(scope, before), code);
    IF sku_store.term_is_stored(scope, code, label, spellings, before, retired) THEN
        RETURN code;
    END IF;

    -- The one lock on which definitions queue.  It lets readers through.
    LOCK sku_store.vocabulary_terms IN SHARE ROW EXCLUSIVE MODE;

    place := sku_store.place_term(scope, code, before);
    PERFORM sku_store.add_spelling(scope, code, unnest(spellings));
    INSERT INTO sku_store.vocabulary_terms AS t
    VALUES (scope, code, label, sku_store.fold_spelling(label), place, retired IS TRUE)
    ON CONFLICT ON CONSTRAINT vocabulary_terms_pkey DO UPDATE
    SET label = coalesce(excluded.label, t.label),
        folded_label = coalesce(excluded.folded_label, t.folded_label),
        position = excluded.position,
        retired = coalesce(store_term.retired, t.retired);
    RETURN code;
END
$$;
COMMENT ON FUNCTION sku_store.store_term IS
    'Internal: defines an attribute or value; a NULL leaves that part as it is';

-- Each ADD VALUE reads the whole enum.  Rows that come together make it in one command.
CREATE FUNCTION sku_store.store_new_attr(name text, codes text[]) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    place integer;
BEGIN
    PERFORM sku_store.check_term(name, unnest(codes), NULL, NULL);
    LOCK sku_store.vocabulary_terms IN SHARE ROW EXCLUSIVE MODE;
    IF sku_store.term_exists('', name) THEN
        RETURN;
    END IF;

    place := sku_store.place_term('', name, NULL);
    PERFORM sku_store.add_spelling('', name, name);
    INSERT INTO sku_store.vocabulary_terms (scope, code, position)
    SELECT '', name, place
    UNION ALL
    SELECT name, sku_store.fold_spelling(code), row_number() OVER (ORDER BY min(n))
    FROM unnest(codes) WITH ORDINALITY AS given (code, n) GROUP BY 2
    ON CONFLICT DO NOTHING;
    INSERT INTO sku_store.vocabulary_spellings
    SELECT name, code, code FROM unnest(codes) AS given, sku_store.fold_spelling(given) AS code
    ON CONFLICT DO NOTHING;
END
$$;
COMMENT ON FUNCTION sku_store.store_new_attr IS
    'Internal: defines an attribute with its first values, unless it exists by now';

CREATE FUNCTION sku_store.define_attr(name text, codes text[] = '{}', label text = NULL,
                                      aliases text[] = '{}') RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF cardinality(codes) > 10000 THEN
        RAISE program_limit_exceeded USING
            MESSAGE = 'an attribute cannot have more than 10000 values';
    END IF;
    PERFORM sku_store.check_term('', name, label, aliases);
    name := sku_store.fold_spelling(name);
    IF NOT sku_store.term_exists('', name) THEN
        PERFORM sku_store.store_new_attr(name, codes);
    END IF;
    PERFORM sku_store.store_term('', name, label, aliases);
    PERFORM sku_store.store_term(name, unnest(codes));
END
$$;
COMMENT ON FUNCTION sku_store.define_attr IS
    'Defines an attribute and its values, or adds to one';

CREATE FUNCTION sku_store.define_value(attr text, code text, label text = NULL,
                                       aliases text[] = '{}', before text = NULL)
    RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF attr IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'attribute name must not be null';
    END IF;
    PERFORM sku_store.store_term(sku_store.resolve_term('', attr), code, label, aliases,
                                 before, retired => false);
END
$$;
COMMENT ON FUNCTION sku_store.define_value IS
    'Defines a value of an attribute; or relabels it, moves it, adds aliases or brings it back';

CREATE FUNCTION sku_store.retire_value(attr text, code text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF attr IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'attribute name must not be null';
    END IF;
    attr := sku_store.resolve_term('', attr);
    PERFORM sku_store.store_term(attr, sku_store.resolve_term(attr, code), retired => true);
END
$$;
COMMENT ON FUNCTION sku_store.retire_value IS
    'Keeps a value from being given to more SKUs; those that have it still sell';

REVOKE ALL ON FUNCTION sku_store.add_term_to_enum, sku_store.vocabulary_changed,
    sku_store.add_spelling, sku_store.adopt_terms, sku_store.place_term,
    sku_store.store_term, sku_store.store_new_attr, sku_store.define_attr, sku_store.define_value,
    sku_store.retire_value FROM PUBLIC;

