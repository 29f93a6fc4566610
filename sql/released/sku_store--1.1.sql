\echo Use "CREATE EXTENSION sku_store" to load this file. \quit

DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() OPERATOR(pg_catalog.<>) 'UTF8' THEN
        RAISE EXCEPTION 'sku_store needs a database with encoding UTF8'
            USING ERRCODE = 'feature_not_supported',
                  DETAIL = pg_catalog.format('This database has encoding %s.',
                                             pg_catalog.getdatabaseencoding()),
                  HINT = 'Use CREATE DATABASE ... ENCODING ''UTF8'' TEMPLATE template0.';
    END IF;
END
$$;

-- Whoever can create in our schema can add overloads, which our functions would then
-- call with other roles' rights.  A restore or default privileges may bring such a role
-- along, so we take the schema over rather than refuse it, unless it is too late for that.
DO $$
DECLARE
    script_path pg_catalog.text := pg_catalog.current_setting('search_path');
    stranger pg_catalog.text;
BEGIN
    SET LOCAL search_path = pg_catalog, pg_temp;
    SELECT min(pg_describe_object(code.tableoid, code.oid, 0)) INTO stranger
    FROM (SELECT tableoid, oid, pronamespace, proowner FROM pg_proc
          UNION ALL
          SELECT tableoid, oid, oprnamespace, oprowner FROM pg_operator
         ) AS code (tableoid, oid, schema, owner)
    JOIN pg_roles ON pg_roles.oid = owner
    WHERE schema = 'sku_store'::regnamespace AND NOT rolsuper
      AND NOT EXISTS (SELECT FROM pg_depend
                      WHERE (classid, objid, deptype) = (code.tableoid, code.oid, 'e'));
    IF stranger IS NOT NULL THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = 'schema sku_store is in use by a role that is not a superuser',
            DETAIL = format('It holds %s.', stranger),
            HINT = 'Drop that role''s functions and operators, or move them to another schema.';
    END IF;

    IF (SELECT NOT rolsuper FROM pg_namespace JOIN pg_roles ON pg_roles.oid = nspowner
        WHERE nspname = 'sku_store') THEN
        ALTER SCHEMA sku_store OWNER TO CURRENT_USER;
        RAISE WARNING 'schema sku_store now belongs to the installing superuser';
    END IF;
    FOR stranger IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_namespace, aclexplode(nspacl)
        WHERE nspname = 'sku_store' AND grantee <> nspowner AND privilege_type = 'CREATE'
    LOOP
        EXECUTE format('REVOKE CREATE ON SCHEMA sku_store FROM %s CASCADE', stranger);
    END LOOP;
    PERFORM set_config('search_path', script_path, true);
END
$$;

GRANT USAGE ON SCHEMA sku_store TO PUBLIC;

-- We write the vocabulary as a superuser, and companions as their owner.  So no other
-- role may hang code on these tables.

CREATE FUNCTION sku_store.grantee_name(grantee oid) RETURNS text LANGUAGE sql STABLE STRICT
RETURN CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END;
COMMENT ON FUNCTION sku_store.grantee_name IS 'Internal: a grantee as GRANT spells it';

CREATE FUNCTION sku_store.leave_only_select(relation regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format('REVOKE %s ON %s FROM %s CASCADE', string_agg(DISTINCT privilege_type, ', '),
                      relation, sku_store.grantee_name(grantee))
        FROM pg_class c, LATERAL (SELECT relacl UNION ALL
                                  SELECT attacl FROM pg_attribute WHERE attrelid = c.oid) AS a (acl),
             aclexplode(acl)
        WHERE c.oid = relation AND grantee <> relowner AND privilege_type <> 'SELECT'
        GROUP BY grantee
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.leave_only_select IS
    'Internal: takes back all but SELECT of what default privileges have granted on a table';

-- A foreign key's action fires the other table's AFTER triggers as whoever writes this one.
CREATE FUNCTION sku_store.borrowed_rights(relation regclass)
RETURNS TABLE (object text, stranger regrole, remedy text) ROWS 1
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT DISTINCT object, stranger, remedy
    FROM (SELECT pg_describe_object(t.tableoid, t.oid, 0), proowner,
                 format('DROP TRIGGER %I ON %s;', tgname, relation)
          FROM pg_trigger t
          JOIN pg_depend ON (classid, objid) = (t.tableoid, t.oid)
          JOIN pg_proc p ON (p.tableoid, p.oid) = (refclassid, refobjid)
          WHERE tgrelid = relation AND tgenabled <> 'D'
            AND (pronamespace, proname) <> ('sku_store'::regnamespace, 'companion_link')
          UNION ALL
          SELECT pg_describe_object(k.tableoid, k.oid, 0), relowner,
                 format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname)
          FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid
          WHERE confrelid = relation AND conparentid = 0
            AND NOT ARRAY[confupdtype, confdeltype] <@ '{a,r}'
         ) AS code (object, stranger, remedy)
    WHERE NOT pg_has_role(stranger, (SELECT relowner FROM pg_class WHERE oid = relation), 'MEMBER')
$$;
COMMENT ON FUNCTION sku_store.borrowed_rights IS
    'Internal: what lets another role''s code run when a table''s owner writes it';

-- GRANT ALL ON ALL TABLES brings the TRIGGER privilege back, so that is not enough.
CREATE FUNCTION sku_store.guard_triggers() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    relation regclass;
BEGIN
    SELECT c.oid INTO relation
    FROM pg_event_trigger_ddl_commands()
    JOIN pg_trigger made ON (made.tableoid, made.oid) = (classid, objid)
    JOIN pg_class c ON c.oid IN (made.tgrelid, made.tgconstrrelid)
    WHERE NOT pg_has_role(relowner, 'MEMBER') AND (
        relnamespace = to_regnamespace('sku_store')
        OR EXISTS (SELECT FROM pg_trigger link JOIN pg_proc ON pg_proc.oid = tgfoid
                   WHERE link.tgrelid = made.tgrelid AND proname = 'companion_link'));
    IF FOUND THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('must be owner of table %s to create this trigger', relation),
            DETAIL = 'sku_store would run it with the owner''s rights.',
            HINT = 'Have the owner create it.';
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.guard_triggers IS
    'Internal: refuses another role''s trigger on the vocabulary or on a companion';

CREATE EVENT TRIGGER sku_store_guard_triggers ON ddl_command_end
WHEN TAG IN ('CREATE TRIGGER') EXECUTE FUNCTION sku_store.guard_triggers();
ALTER EVENT TRIGGER sku_store_guard_triggers ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER sku_store_guard_triggers IS
    'Keeps other roles'' code from running with an owner''s rights';

CREATE VIEW sku_store.own_relations AS
SELECT oid::regclass AS relation FROM pg_catalog.pg_class
WHERE relnamespace = 'sku_store'::regnamespace AND relkind IN ('r', 'v')
  AND (relname = 'vocabulary_relay' OR oid IN (
       SELECT objid FROM pg_catalog.pg_depend
       WHERE classid = 'pg_catalog.pg_class'::regclass AND deptype = 'e'));
COMMENT ON VIEW sku_store.own_relations IS 'Internal: the tables and views of the extension';
GRANT SELECT ON sku_store.own_relations TO PUBLIC;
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
        EXECUTE format('CREATE TYPE sku_store.%I AS ENUM ()', 'enum_' || attr);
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

CREATE FUNCTION sku_store.define_attr(name text, codes text[] = '{}', label text = NULL,
                                      aliases text[] = '{}') RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF cardinality(codes) > 10000 THEN
        RAISE program_limit_exceeded USING
            MESSAGE = 'an attribute cannot have more than 10000 values';
    END IF;
    name := sku_store.store_term('', name, label, aliases);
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
    sku_store.store_term, sku_store.define_attr, sku_store.define_value,
    sku_store.retire_value FROM PUBLIC;

-- Labels in other languages, and taking an alias back.

-- Resolving after the lock sees what the definitions ahead in the queue have done.
CREATE FUNCTION sku_store.lock_attr(spelling text) RETURNS text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    attr text;
BEGIN
    IF spelling IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'attribute name must not be null';
    END IF;
    LOCK sku_store.vocabulary_terms IN SHARE ROW EXCLUSIVE MODE;
    attr := sku_store.resolve_term('', spelling);
    PERFORM sku_store.store_term('', attr);
    RETURN attr;
END
$$;
COMMENT ON FUNCTION sku_store.lock_attr IS
    'Internal: takes the lock of definitions, and returns the name of an attribute';

CREATE FUNCTION sku_store.define_label(attr text, code text, locale text, label text)
    RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    max_locales CONSTANT integer := 100;
    tag text := replace(sku_store.fold_spelling(coalesce(locale, '')), '_', '-');
    scope text := '';
    labels jsonb;
BEGIN
    IF tag !~ '^([a-z]{2,8}(-[a-z0-9]{1,8})*)?$' OR length(tag) > 35 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('invalid locale "%s"', left(locale, 80)),
            HINT = 'A locale is a language tag such as "zh" or "pt-BR", in at most 35 bytes.';
    ELSIF sku_store.fold_spelling(label) = '' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'a label must not be blank',
            HINT = 'A NULL removes the label.';
    END IF;

    attr := sku_store.lock_attr(attr);
    IF code IS NOT NULL THEN
        scope := attr;
    END IF;
    code := sku_store.store_term(scope, coalesce(sku_store.resolve_term(attr, code), attr));
    PERFORM sku_store.check_term(scope, code, label, NULL);

    IF tag = '' THEN
        UPDATE sku_store.vocabulary_terms t
        SET label = label, folded_label = sku_store.fold_spelling(label)
        WHERE (t.scope, t.code) = (scope, code);
        RETURN;
    END IF;

    SELECT jsonb_strip_nulls(coalesce(t.labels, '{}') || jsonb_build_object(tag, label))
    INTO labels FROM sku_store.vocabulary_terms t WHERE (t.scope, t.code) = (scope, code);
    IF (SELECT count(*) FROM jsonb_object_keys(labels)) > max_locales THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('"%s" cannot have labels in more than %s locales', code, max_locales);
    END IF;
    UPDATE sku_store.vocabulary_terms t
    SET labels = nullif(labels, '{}'),
        folded_labels = (SELECT array_agg(sku_store.fold_spelling(value))
                         FROM jsonb_each_text(labels))
    WHERE (t.scope, t.code) = (scope, code);
END
$$;
COMMENT ON FUNCTION sku_store.define_label IS
    'Sets the label of a value, or of the attribute if code is NULL, for a locale or for none';

CREATE FUNCTION sku_store.drop_alias(attr text, alias text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    known sku_store.vocabulary_spellings;
BEGIN
    IF alias IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'alias must not be null';
    END IF;
    attr := sku_store.lock_attr(attr);

    SELECT * INTO known FROM sku_store.vocabulary_spellings
    WHERE spelling = sku_store.fold_spelling(alias) AND spelling <> code
      AND (scope = attr OR (scope, code) = ('', attr))
    ORDER BY scope DESC;
    IF NOT FOUND THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('"%s" is not an alias in attribute "%s"', left(alias, 80), attr),
            HINT = 'sku_store.define_label() changes a label, '
                   'and sku_store.retire_value() phases out a code.';
    END IF;

    IF sku_store.term_exists(known.scope, known.spelling) THEN
        -- A merged code cannot leave its enum, so it becomes a retired value.
        UPDATE sku_store.vocabulary_terms SET merged_into = NULL, retired = true
        WHERE (scope, code) = (known.scope, known.spelling);
        UPDATE sku_store.vocabulary_spellings SET code = spelling
        WHERE (scope, spelling) = (known.scope, known.spelling);
        RETURN;
    END IF;

    DELETE FROM sku_store.vocabulary_spellings
    WHERE (scope, spelling) = (known.scope, known.spelling);
    PERFORM sku_store.relay_vocabulary('dropped_spellings', jsonb_build_array(known));
    IF sku_store.label_meaning(known.scope, known.spelling) = known.code THEN
        RAISE NOTICE '"%" still means "%", as its label', known.spelling, known.code;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.drop_alias IS
    'Takes back an alias of an attribute or of one of its values, or a merged code';

REVOKE ALL ON FUNCTION sku_store.lock_attr, sku_store.define_label, sku_store.drop_alias
    FROM PUBLIC;
-- The order of an attribute's values.

-- 0 for "m" and "medium", -2 for "xs", 3 for "xxl" and "2x-large", -0.5 for "s-m".
CREATE FUNCTION sku_store.letter_size(code text) RETURNS numeric
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT avg((1 + coalesce(part[1]::int, length(part[2])))
               * CASE left(part[3], 1) WHEN 's' THEN -1 WHEN 'm' THEN 0 ELSE 1 END)
    FROM regexp_replace(regexp_replace(code, 'extra-?|x-', 'x', 'g'), '^([0-9]x)$', '\1l') AS joined,
         regexp_split_to_table(joined, '-(?:slash-)?') AS word,
         regexp_match(word, '^(?:([0-9]{1,2})x|(x*))(s|small|m|med|medium|l|lg|large)'
                            || E'[\\u7801\\u78bc\\u53f7\\u865f]?$') AS part  -- "size" in Chinese
    HAVING bool_and(part[3] IS NOT NULL)
$$;
COMMENT ON FUNCTION sku_store.letter_size IS
    'Internal: how many sizes a code lies above medium, or NULL if it is no letter size';

-- Months and toddlers' years pass for metres and tonnes, which keeps "6m 12m 2t" in order.
CREATE FUNCTION sku_store.code_quantity(code text, OUT number numeric, OUT measure int,
                                        OUT amount numeric, OUT rest text)
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT part[1]::numeric, coalesce(measure, 0), part[1]::numeric * coalesce(factor, 1),
           part[2] || CASE WHEN measure IS NULL THEN part[3] ELSE '' END || part[4]
    FROM regexp_replace(code, '(?<=[0-9])-comma-(?=[0-9]{1,2}(?![0-9]))', '.') AS pointed,
         regexp_replace(pointed, '^minus-', '-') AS signed,
         regexp_match(signed, '^(-?[0-9]+(?:\.[0-9]+)?)((?:-[0-9.]+)?)-?([a-z]*)(.*)') AS part
    LEFT JOIN (VALUES (1, '{mm}'::text[], 0.1), (1, '{cm}', 1), (1, '{in,inch,inches}', 2.54),
                      (1, '{ft,foot,feet}', 30.48), (1, '{m}', 100), (1, '{km}', 1e5),
                      (2, '{mo,month,months}', 1), (2, '{y,yr,yrs,year,years}', 12),
                      (3, '{mg}', 1e-3), (3, '{g}', 1), (3, '{oz}', 28.35),
                      (3, '{lb,lbs}', 453.6), (3, '{kg}', 1e3), (3, '{t}', 1e6),
                      (4, '{ml}', 1), (4, '{cl}', 10), (4, '{dl}', 100), (4, '{l}', 1e3),
                      (5, '{kb}', 1e-3), (5, '{mb}', 1), (5, '{gb}', 1e3), (5, '{tb}', 1e6)
              ) AS units (measure, names, factor) ON part[3] = ANY (names)
    WHERE part IS NOT NULL
$$;
COMMENT ON FUNCTION sku_store.code_quantity IS
    'Internal: the amount that a code starts with, in one unit for each thing measured';

CREATE FUNCTION sku_store.unaccented(code text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN regexp_replace(normalize(code, NFD), '[\u0300-\u036f]', '', 'g');
COMMENT ON FUNCTION sku_store.unaccented IS 'Internal: a code without its accents';

CREATE FUNCTION sku_store.shop_order(attr text) RETURNS text[]
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH quantities AS (
        SELECT code, q.*, measure = 0 AND rest <> '' AS lacks_unit
        FROM sku_store.attr_options o, sku_store.code_quantity(code) q
        WHERE o.attr = shop_order.attr
    ), measured AS (
        -- "159-wide" goes with "159", or else with "159cm".
        SELECT code, rest,
               CASE WHEN lacks_unit THEN first_value(ARRAY[measure, amount]) OVER alike
                    WHEN number IS NOT NULL THEN ARRAY[measure, amount] END AS quantity
        FROM quantities WINDOW alike AS (PARTITION BY number ORDER BY lacks_unit, measure, amount)
    )
    -- Zeros bring whole numbers to one length, so that "us-9" comes before "us-10".
    SELECT array_agg(code ORDER BY sku_store.letter_size(code), quantity, rest <> '',
                     regexp_replace(padded, '0+([0-9]{12})', '\1', 'g') COLLATE "C", code)
    FROM measured, regexp_replace(sku_store.unaccented(code), '(?<![0-9]|[0-9]\.)([0-9])',
                                  '000000000000\1', 'g') AS padded
$$;
COMMENT ON FUNCTION sku_store.shop_order IS
    'Internal: an attribute''s codes as a shop sorts them: letter sizes, amounts, then words';

CREATE FUNCTION sku_store.put_first(attr text, codes text[]) RETURNS void
    LANGUAGE sql SET search_path = pg_catalog, pg_temp SET enable_nestloop = off AS $$
    SELECT sku_store.adopt_terms(attr);
    UPDATE sku_store.vocabulary_terms t SET position = wanted.position
    FROM (SELECT code, row_number() OVER (ORDER BY min(given.place), v.position, code) AS position
          FROM sku_store.vocabulary_terms v
          LEFT JOIN unnest(codes) WITH ORDINALITY AS given (code, place) USING (code)
          WHERE v.scope = attr GROUP BY code, v.position) AS wanted
    WHERE (t.scope, t.code) = (attr, wanted.code) AND t.position <> wanted.position;
$$;
COMMENT ON FUNCTION sku_store.put_first IS
    'Internal: moves these values to the front, and keeps the order of the others';

CREATE FUNCTION sku_store.order_values(attr text, codes text[] = NULL) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    by_hand CONSTANT boolean := coalesce(cardinality(codes), 0) > 0;
BEGIN
    IF cardinality(codes) > 10000 THEN
        RAISE program_limit_exceeded USING MESSAGE = 'cannot order more than 10000 values';
    ELSIF EXISTS (SELECT FROM unnest(codes) AS code WHERE code IS NULL) THEN
        RAISE null_value_not_allowed USING MESSAGE = 'code must not be null';
    END IF;
    attr := sku_store.lock_attr(attr);
    PERFORM sku_store.put_first(attr, CASE
        WHEN by_hand THEN ARRAY(SELECT sku_store.resolve_term(attr, unnest(codes)))
        ELSE sku_store.shop_order(attr) END);
    PERFORM sku_store.set_ordered_by_hand(attr, by_hand);
END
$$;
COMMENT ON FUNCTION sku_store.order_values IS
    'Puts the named values of an attribute first; or, with none, sorts them as a shop would';

-- A new value goes between its two neighbours in the shop's order.  If those do not
-- stand side by side, someone has chosen another order, and it stays at the end.
CREATE FUNCTION sku_store.order_with_new(attr text, new_codes text[]) RETURNS text[]
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH older AS (
        SELECT code, row_number() OVER (ORDER BY sort_order) AS place
        FROM sku_store.attr_options o
        WHERE o.attr = order_with_new.attr AND code NOT IN (SELECT unnest(new_codes))
    ), sorted AS (
        SELECT code, rank, place, count(place) OVER (ORDER BY rank) AS below
        FROM unnest(sku_store.shop_order(attr)) WITH ORDINALITY AS s (code, rank)
        LEFT JOIN older USING (code)
    ), neighbours AS (
        SELECT 0::bigint || array_agg(place ORDER BY rank) || count(*) + 1 AS places
        FROM sorted WHERE place IS NOT NULL
    )
    SELECT array_agg(code ORDER BY
        CASE WHEN place IS NOT NULL THEN place
             WHEN places[below + 1] + 1 = places[below + 2] THEN places[below + 1] END, rank)
    FROM sorted, neighbours
$$;
COMMENT ON FUNCTION sku_store.order_with_new IS
    'Internal: an attribute''s codes, with the new ones sorted in among the others';

CREATE FUNCTION sku_store.place_learned(learned text[]) RETURNS void
    LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    LOCK sku_store.vocabulary_terms IN SHARE ROW EXCLUSIVE MODE;
    SELECT sku_store.put_first(t.code, sku_store.order_with_new(t.code, array_agg(pair[2])))
    FROM unnest(learned) AS value, string_to_array(value, ' ') AS pair,
         sku_store.vocabulary_terms t
    WHERE (t.scope, t.code) = ('', pair[1]) AND t.ordered_by_hand IS NOT TRUE
    GROUP BY t.code;
$$;
COMMENT ON FUNCTION sku_store.place_learned IS
    'Internal: places the values that an import has defined, each given as "attr code"';

REVOKE ALL ON FUNCTION sku_store.put_first, sku_store.order_values, sku_store.place_learned
    FROM PUBLIC;
-- Suggesting merges.  Similar values meet on a key, so the work is not quadratic.

-- A value is similar to each other one that "has" a key which it "seeks".
CREATE FUNCTION sku_store.similarity_keys(code text, labels text[])
    RETURNS TABLE (rank int, why text, has text, seeks text)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    WITH word AS MATERIALIZED (
        SELECT sku_store.letter_size(code) AS size,
               regexp_replace(sku_store.unaccented(code), '-(slash|and)-', '-', 'g') AS words
    ), letters AS (
        -- In a size or a short word, another letter makes another thing.
        SELECT left(words, i - 1) AS head, substr(words, i, 1) AS letter,
               substr(words, i + 1) AS tail
        FROM word, generate_series(1, length(words)) AS i
        WHERE size IS NULL AND substr(words, i - 3, 7) ~ '[a-z]{4}'
    )
    SELECT rank, why, key, key FROM word, sku_store.code_quantity(code), LATERAL (VALUES
        -- What parts two digits stays: "7.5" is not "75".
        (1, 'same letters', regexp_replace(words, '(?<![0-9])[-.]|[-.](?![0-9])', '', 'g')),
        (2, 'same size', trim_scale(size)::text),
        (3, 'same amount', measure || ' ' || trim_scale(amount) || ' ' || rest)
    ) AS keys (rank, why, key)
    UNION ALL
    SELECT 4, 'same label', label, label FROM unnest(code || labels) AS label
    UNION ALL
    SELECT 5, 'one letter apart', has, seeks FROM (
        SELECT words, NULL FROM word
        UNION ALL -- one changed
        SELECT head || '?' || tail, head || '?' || tail FROM letters
        UNION ALL -- one more
        SELECT NULL, head || tail FROM letters
        UNION ALL -- two swapped
        SELECT NULL, head || left(tail, 1) || letter || substr(tail, 2) FROM letters
    ) AS slips (has, seeks)
$$;
COMMENT ON FUNCTION sku_store.similarity_keys IS
    'Internal: the keys on which a value meets those that are similar to it';

CREATE FUNCTION sku_store.similar_values(attr text = NULL)
    RETURNS TABLE (attr text, code text, similar_to text, why text)
    LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
    SET jit = off AS $$
    WITH keys AS (
        SELECT o.attr, o.code, k.*
        FROM sku_store.attr_options o
        LEFT JOIN sku_store.vocabulary_terms t ON (t.scope, t.code) = (o.attr, o.code),
             sku_store.similarity_keys(o.code, t.folded_label || t.folded_labels) AS k
        WHERE o.attr = coalesce(sku_store.resolve_term('', similar_values.attr), o.attr)
    )
    SELECT DISTINCT ON (1, 2, 3) a.attr, least(a.code, b.code), greatest(a.code, b.code), a.why
    FROM keys a JOIN keys b ON (a.attr, a.rank, a.seeks) = (b.attr, b.rank, b.has)
    WHERE a.code <> b.code
    ORDER BY 1, 2, 3, a.rank
$$;
COMMENT ON FUNCTION sku_store.similar_values IS
    'Lists the pairs of values that may be one, of an attribute or of all, and changes nothing';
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

/*
 * Search keys: the generated column that a catalog's indexes are built on.
 */

CREATE TYPE sku_store.search_keys;

CREATE FUNCTION sku_store.search_keys_in(cstring) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_search_keys_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_in IS 'Internal: input of type search_keys';

CREATE FUNCTION sku_store.search_keys_out(sku_store.search_keys) RETURNS cstring
    AS 'MODULE_PATHNAME', 'sku_search_keys_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_out IS 'Internal: output of type search_keys';

-- Binary COPY needs these even if it leaves the column out.
CREATE FUNCTION sku_store.search_keys_recv(internal) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_search_keys_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_recv IS 'Internal: binary input of type search_keys';

CREATE FUNCTION sku_store.search_keys_send(sku_store.search_keys) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_search_keys_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_send IS 'Internal: binary output of type search_keys';

CREATE FUNCTION sku_store.search_keys_analyze(internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_search_keys_analyze' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.search_keys_analyze IS
    'Internal: has ANALYZE keep a sample of keys';

-- HOT compares stored bytes with new ones, so keys must never be compressed.
CREATE TYPE sku_store.search_keys (
    INPUT = sku_store.search_keys_in,
    OUTPUT = sku_store.search_keys_out,
    RECEIVE = sku_store.search_keys_recv,
    SEND = sku_store.search_keys_send,
    ANALYZE = sku_store.search_keys_analyze,
    ALIGNMENT = double,
    STORAGE = plain
);
COMMENT ON TYPE sku_store.search_keys IS
    'A product''s attributes, statuses, prices, ids and filter fields, without its stock';

CREATE FUNCTION sku_store.make_search_keys(doc sku_store.product, filter_fields text[])
    RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_make_search_keys' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.make_search_keys IS 'Internal: the search keys of a product';

CREATE FUNCTION sku_store.check_filter_fields(filter_fields text[]) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_check_filter_fields' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.check_filter_fields IS
    'Internal: raises an error unless search keys can hold these fields';

CREATE FUNCTION sku_store.keys_min_price(sku_store.search_keys) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_keys_min_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.keys_min_price IS
    'min_price, from the search keys; the form to use in an index on a catalog';

CREATE FUNCTION sku_store.keys_max_price(sku_store.search_keys) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_keys_max_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.keys_max_price IS
    'max_price, from the search keys; the form to use in an index on a catalog';

/*
 * Key filters, the operators that apply them to search keys, and planner support.
 */

CREATE TYPE sku_store.key_filter;

CREATE FUNCTION sku_store.key_filter_in(cstring) RETURNS sku_store.key_filter
    AS 'MODULE_PATHNAME', 'sku_key_filter_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.key_filter_in IS 'Internal: input of type key_filter';

CREATE FUNCTION sku_store.key_filter_out(sku_store.key_filter) RETURNS cstring
    AS 'MODULE_PATHNAME', 'sku_key_filter_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.key_filter_out IS 'Internal: output of type key_filter';

CREATE TYPE sku_store.key_filter (
    INPUT = sku_store.key_filter_in,
    OUTPUT = sku_store.key_filter_out,
    ALIGNMENT = double,
    STORAGE = plain
);
COMMENT ON TYPE sku_store.key_filter IS 'Internal: a filter, compiled for search keys';

CREATE FUNCTION sku_store.make_key_filter(filter jsonb, filter_fields text[])
    RETURNS sku_store.key_filter
    AS 'MODULE_PATHNAME', 'sku_make_key_filter' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.make_key_filter IS
    'Internal: compiles a filter for keys that hold these fields';

CREATE FUNCTION sku_store.keys_admit(sku_store.search_keys, sku_store.key_filter)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_admit'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF COST 10;
COMMENT ON FUNCTION sku_store.keys_admit IS
    'Internal: false if the keys show that the product does not match';

CREATE FUNCTION sku_store.keys_decide_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_keys_decide_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.keys_decide_support IS
    'Internal: the selectivity of keys_decide';

CREATE FUNCTION sku_store.keys_decide(sku_store.search_keys, sku_store.key_filter)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_decide'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE SUPPORT sku_store.keys_decide_support;
COMMENT ON FUNCTION sku_store.keys_decide IS
    'Internal: true if the document can add nothing to the answer of keys_admit';

CREATE FUNCTION sku_store.rank_bound(sku_store.search_keys, sku_store.key_filter)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_rank_bound'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.rank_bound IS
    'Internal: at most the product''s rank in price order';

CREATE FUNCTION sku_store.price_rank(sku_store.search_keys, sku_store.key_filter,
                                     doc jsonb, filter jsonb) RETURNS bigint
    AS 'MODULE_PATHNAME', 'sku_price_rank' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.price_rank IS
    'Internal: the product''s rank in price order';

CREATE FUNCTION sku_store.terms_selectivity(internal, oid, internal, int) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_terms_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.terms_selectivity IS 'Internal: the selectivity of @@';

CREATE FUNCTION sku_store.prices_selectivity(internal, oid, internal, int)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_prices_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.prices_selectivity IS 'Internal: the selectivity of &&';

CREATE OPERATOR sku_store.@@ (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.keys_admit,
    RESTRICT = sku_store.terms_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.@@ (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: keys_admit, through the GIN index';

CREATE OPERATOR sku_store.&& (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.keys_admit,
    RESTRICT = sku_store.prices_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.&& (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: keys_admit, through the GiST index';

CREATE OPERATOR sku_store.<-> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.rank_bound
);
COMMENT ON OPERATOR sku_store.<-> (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: rank_bound, in whose order the GiST index can be read';

CREATE FUNCTION sku_store.matches_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_matches_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.matches_support IS
    'Internal: plans matches on a catalog''s indexes';

ALTER FUNCTION sku_store.matches SUPPORT sku_store.matches_support;

CREATE FUNCTION sku_store.price_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_price_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.price_support IS
    'Internal: plans min_price and max_price on a catalog''s indexes';

ALTER FUNCTION sku_store.min_price SUPPORT sku_store.price_support;
ALTER FUNCTION sku_store.max_price SUPPORT sku_store.price_support;

/*
 * The operator classes of search keys.
 *
 * By convention, a support function declares its query as of the indexed type.
 */

CREATE FUNCTION sku_store.gin_compare(bytea, bytea) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_gin_compare' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_compare IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_extract_value(sku_store.search_keys, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_value' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_value IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_extract_query(sku_store.search_keys, internal, int2,
                                            internal, internal, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_query' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_query IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_compare_partial(bytea, bytea, int2, internal) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_gin_compare_partial'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_compare_partial IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_triconsistent(internal, int2, sku_store.search_keys, int,
                                            internal, internal, internal) RETURNS "char"
    AS 'MODULE_PATHNAME', 'sku_gin_triconsistent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_triconsistent IS 'Internal: GIN support';

CREATE OPERATOR CLASS sku_store.terms_ops DEFAULT FOR TYPE sku_store.search_keys USING gin AS
    OPERATOR 1 sku_store.@@ (sku_store.search_keys, sku_store.key_filter),
    FUNCTION 1 sku_store.gin_compare,
    FUNCTION 2 sku_store.gin_extract_value,
    FUNCTION 3 sku_store.gin_extract_query,
    FUNCTION 5 sku_store.gin_compare_partial,
    FUNCTION 6 sku_store.gin_triconsistent,
    STORAGE bytea;
COMMENT ON OPERATOR CLASS sku_store.terms_ops USING gin IS
    'Finds products by attributes, status, ids, filter fields and price buckets';

CREATE FUNCTION sku_store.gist_consistent(internal, sku_store.search_keys, int2, oid,
                                          internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_gist_consistent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_consistent IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_union(internal, internal) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_gist_union' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_union IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_penalty(internal, internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_penalty' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_penalty IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_picksplit(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_picksplit' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_picksplit IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_same(sku_store.search_keys, sku_store.search_keys,
                                    internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_same' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_same IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_distance(internal, sku_store.search_keys, int2, oid,
                                        internal) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_gist_distance' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_distance IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_sortsupport(internal) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_gist_sortsupport' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_sortsupport IS 'Internal: GiST support';

CREATE OPERATOR CLASS sku_store.prices_ops DEFAULT FOR TYPE sku_store.search_keys USING gist AS
    OPERATOR 1 sku_store.&& (sku_store.search_keys, sku_store.key_filter),
    OPERATOR 2 sku_store.<-> (sku_store.search_keys, sku_store.key_filter)
        FOR ORDER BY pg_catalog.float_ops,
    FUNCTION 1 sku_store.gist_consistent,
    FUNCTION 2 sku_store.gist_union,
    FUNCTION 5 sku_store.gist_penalty,
    FUNCTION 6 sku_store.gist_picksplit,
    FUNCTION 7 sku_store.gist_same,
    FUNCTION 8 sku_store.gist_distance,
    FUNCTION 11 sku_store.gist_sortsupport;
COMMENT ON OPERATOR CLASS sku_store.prices_ops USING gist IS
    'Finds products by price range, and returns them in price order';

/*
 * Search keys compare as their bytes do, so that whole rows of a catalog can be
 * compared: by DISTINCT, UNION, a trigger's WHEN, or a logical subscriber.
 */

CREATE FUNCTION sku_store.keys_cmp(sku_store.search_keys, sku_store.search_keys) RETURNS int
    AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_cmp IS 'Internal: the order of search keys';

CREATE FUNCTION sku_store.keys_eq(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_eq IS 'Internal: the function of =';
CREATE OPERATOR sku_store.= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_eq, COMMUTATOR = OPERATOR(sku_store.=), MERGES
);
COMMENT ON OPERATOR sku_store.= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_ne(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_ne IS 'Internal: the function of <>';
CREATE OPERATOR sku_store.<> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_ne
);
COMMENT ON OPERATOR sku_store.<> (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_lt(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_lt IS 'Internal: the function of <';
CREATE OPERATOR sku_store.< (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_lt
);
COMMENT ON OPERATOR sku_store.< (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_le(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_le IS 'Internal: the function of <=';
CREATE OPERATOR sku_store.<= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_le
);
COMMENT ON OPERATOR sku_store.<= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_gt(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_gt IS 'Internal: the function of >';
CREATE OPERATOR sku_store.> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_gt
);
COMMENT ON OPERATOR sku_store.> (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_ge(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_ge IS 'Internal: the function of >=';
CREATE OPERATOR sku_store.>= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_ge
);
COMMENT ON OPERATOR sku_store.>= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE OPERATOR CLASS sku_store.keys_order_ops DEFAULT FOR TYPE sku_store.search_keys
USING btree AS
    OPERATOR 1 sku_store.<, OPERATOR 2 sku_store.<=, OPERATOR 3 sku_store.=,
    OPERATOR 4 sku_store.>=, OPERATOR 5 sku_store.>,
    FUNCTION 1 sku_store.keys_cmp;
COMMENT ON OPERATOR CLASS sku_store.keys_order_ops USING btree IS
    'Internal: sorts search keys by their bytes';
/*
 * What search keys hold for listings: the keys of sort fields, and the words of text
 * fields with their operator class.
 */

CREATE FUNCTION sku_store.join_key_fields(filter_fields text[], sort_fields text[],
                                          text_fields text[]) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_join_key_fields' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.join_key_fields IS
    'Internal: checks three options, and makes the argument of make_search_keys of them';

CREATE FUNCTION sku_store.stored_sort_key(sku_store.search_keys, path text,
                                          descending boolean) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_stored_sort_key'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.stored_sort_key IS
    'Internal: the beginning of listing_sort_key for a sort field, which its indexes hold';

CREATE FUNCTION sku_store.listing_sort_key(sku_store.search_keys, doc jsonb, path text,
                                           descending boolean) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_listing_sort_key'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.listing_sort_key IS
    'Internal: sort_key, but with text sorted without its case and accents';

CREATE FUNCTION sku_store.keys_have_words(sku_store.search_keys, tsquery) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_have_words'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF COST 10;
COMMENT ON FUNCTION sku_store.keys_have_words IS
    'Internal: false if the keys show that the text fields lack the words';

CREATE FUNCTION sku_store.doc_has_words(doc jsonb, key_fields text[], tsquery) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_doc_has_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION sku_store.doc_has_words IS
    'Internal: whether a product''s text fields have the words';

CREATE FUNCTION sku_store.words_selectivity(internal, oid, internal, int) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_words_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.words_selectivity IS 'Internal: the selectivity of @>';

CREATE OPERATOR sku_store.@> (
    LEFTARG = sku_store.search_keys, RIGHTARG = tsquery,
    FUNCTION = sku_store.keys_have_words,
    RESTRICT = sku_store.words_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.@> (sku_store.search_keys, tsquery) IS
    'Internal: keys_have_words, through the index of words';

CREATE FUNCTION sku_store.gin_extract_words(sku_store.search_keys, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_words IS 'Internal: GIN support';

-- A support function declares its query as of the indexed type, so these are tsvector's
-- under other names.
CREATE FUNCTION sku_store.gin_extract_tsquery(sku_store.search_keys, internal, int2, internal,
                                              internal, internal, internal) RETURNS internal
    AS 'gin_extract_tsquery' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_tsquery IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_tsquery_triconsistent(internal, int2, sku_store.search_keys, int,
                                                    internal, internal, internal) RETURNS "char"
    AS 'gin_tsquery_triconsistent' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_tsquery_triconsistent IS 'Internal: GIN support';

CREATE OPERATOR CLASS sku_store.words_ops FOR TYPE sku_store.search_keys USING gin AS
    OPERATOR 1 sku_store.@> (sku_store.search_keys, tsquery),
    FUNCTION 1 pg_catalog.gin_cmp_tslexeme,
    FUNCTION 2 sku_store.gin_extract_words,
    FUNCTION 3 sku_store.gin_extract_tsquery,
    FUNCTION 5 pg_catalog.gin_cmp_prefix,
    FUNCTION 6 sku_store.gin_tsquery_triconsistent,
    STORAGE text;
COMMENT ON OPERATOR CLASS sku_store.words_ops USING gin IS
    'Finds products by the words of their text fields';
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

/*
 * A catalog's options.  Each is part of the table's own definition, so it is
 * dumped, renamed and dropped with the table.
 */

CREATE FUNCTION sku_store.catalog_filter_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_filter_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_filter_fields IS
    'The product fields that a catalog indexes';

CREATE FUNCTION sku_store.catalog_max_skus(catalog regclass) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_catalog_max_skus' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_max_skus IS
    'The most SKUs that a product of a catalog may have';

CREATE FUNCTION sku_store.set_max_skus(catalog regclass, max_skus int) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF max_skus NOT BETWEEN 1 AND 2048 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('max_skus must be from 1 to 2048, not %s', max_skus);
    END IF;
    IF EXISTS (SELECT FROM pg_constraint
               WHERE conrelid = catalog AND conname = 'sku_store_limits') THEN
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT sku_store_limits', catalog);
    END IF;
    EXECUTE format('ALTER TABLE %s ADD CONSTRAINT sku_store_limits'
                   ' CHECK (sku_store.check_row(id, doc, %s))', catalog, max_skus);
END
$$;
COMMENT ON FUNCTION sku_store.set_max_skus IS 'Internal: sets a catalog''s max_skus';

CREATE FUNCTION sku_store.set_notify(catalog regclass, notify boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    trigger_name name;
BEGIN
    FOR trigger_name IN
        SELECT tgname FROM pg_trigger
        WHERE tgrelid = catalog AND tgfoid = 'sku_store.notify_change'::regproc
    LOOP
        EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, catalog);
    END LOOP;

    IF notify THEN
        EXECUTE format('CREATE TRIGGER sku_store_notify AFTER INSERT OR UPDATE OR DELETE'
                       ' ON %s FOR EACH ROW EXECUTE FUNCTION sku_store.notify_change()',
                       catalog);
        EXECUTE format('CREATE TRIGGER sku_store_notify_truncate AFTER TRUNCATE'
                       ' ON %s EXECUTE FUNCTION sku_store.notify_change()', catalog);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.set_notify IS 'Internal: turns a catalog''s notify on or off';

/*
 * The column search_keys, and the filter fields that it is generated with.
 */

CREATE FUNCTION sku_store.table_tree(root regclass)
RETURNS TABLE (relation regclass, level int) ROWS 10
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE tree (relation, level) AS (
        SELECT root, 0
        UNION ALL
        SELECT inhrelid::regclass, level + 1 FROM tree JOIN pg_inherits ON inhparent = relation)
    SELECT relation, max(level) FROM tree GROUP BY relation
$$;
COMMENT ON FUNCTION sku_store.table_tree IS
    'Internal: a table, its partitions and the tables that inherit from it';

CREATE FUNCTION sku_store.column_dependents(keys pg_attribute, class regclass) RETURNS SETOF oid
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT objid FROM pg_depend
    WHERE (classid, refclassid, refobjid, refobjsubid)
        = (class, 'pg_class'::regclass, keys.attrelid, keys.attnum)
$$;
COMMENT ON FUNCTION sku_store.column_dependents IS
    'Internal: the objects of one kind that depend on a column';

CREATE FUNCTION sku_store.keys_index_ddl(keys pg_attribute) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT unnest(ARRAY[
        format('SET LOCAL default_tablespace = %L', coalesce(spcname, '')),
        replace(pg_get_indexdef(indexrelid), format(' ON ONLY %s ', indrelid::regclass),
                format(' ON %s ', indrelid::regclass)),
        format('COMMENT ON INDEX %s IS %L', indexrelid::regclass,
               obj_description(indexrelid, 'pg_class')),
        CASE WHEN indisclustered THEN
            format('ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, relname) END])
    FROM pg_index JOIN pg_class i ON i.oid = indexrelid
    LEFT JOIN pg_tablespace t ON t.oid = reltablespace
    WHERE indexrelid IN (SELECT sku_store.column_dependents(keys, 'pg_class'))
$$;
COMMENT ON FUNCTION sku_store.keys_index_ddl IS
    'Internal: the commands that make a column''s indexes again';

CREATE FUNCTION sku_store.keys_column_ddl(keys pg_attribute) RETURNS SETOF text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT unnest(ARRAY[
        format('COMMENT ON COLUMN %s.search_keys IS %L', keys.attrelid::regclass,
               col_description(keys.attrelid, keys.attnum)),
        CASE WHEN keys.attstattarget >= 0 THEN
            format('ALTER TABLE ONLY %s ALTER search_keys SET STATISTICS %s',
                   keys.attrelid::regclass, keys.attstattarget) END,
        CASE WHEN keys.attnotnull THEN
            format('ALTER TABLE %s ALTER search_keys SET NOT NULL', keys.attrelid::regclass) END])
    UNION ALL
    SELECT format('GRANT %s (search_keys) ON %s TO %s %s', privilege_type,
                  keys.attrelid::regclass, sku_store.grantee_name(grantee),
                  CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
    FROM aclexplode(keys.attacl)
    UNION ALL
    SELECT unnest(ARRAY[
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
               pg_get_constraintdef(oid)),
        format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, conrelid::regclass,
               obj_description(oid, 'pg_constraint'))])
    FROM pg_constraint
    WHERE oid IN (SELECT sku_store.column_dependents(keys, 'pg_constraint')) AND conislocal
    UNION ALL
    SELECT unnest(ARRAY[
        pg_get_statisticsobjdef(oid),
        format('COMMENT ON STATISTICS %s IS %L', name, obj_description(oid, 'pg_statistic_ext')),
        format('ALTER STATISTICS %s SET STATISTICS %s', name, stxstattarget),
        format('ALTER STATISTICS %s OWNER TO %s', name, stxowner::regrole)])
    FROM pg_statistic_ext, format('%s.%I', stxnamespace::regnamespace, stxname) AS name
    WHERE oid IN (SELECT sku_store.column_dependents(keys, 'pg_statistic_ext'))
$$;
COMMENT ON FUNCTION sku_store.keys_column_ddl IS
    'Internal: the commands that give a column its settings, grants, constraints and statistics';

CREATE FUNCTION sku_store.set_filter_fields(catalog regclass, filter_fields text[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    expression text := format('sku_store.make_search_keys(doc, %L)', filter_fields);
    tablespace text := current_setting('default_tablespace');
    -- Older servers must drop the column, and with it all that hangs on it.
    in_place boolean := current_setting('server_version_num')::int >= 170000;
    has_keys boolean;
    commands text[];
    command text;
BEGIN
    EXECUTE format('LOCK %s', catalog);
    has_keys := EXISTS (SELECT FROM pg_attribute WHERE (attrelid, attname) = (catalog, 'search_keys'));

    -- Partitions come first, so that their parents adopt what they have.
    commands := ARRAY(
        SELECT ddl
        FROM sku_store.table_tree(catalog)
        JOIN pg_attribute keys ON (attrelid, attname) = (relation, 'search_keys'),
        unnest(ARRAY(SELECT sku_store.keys_index_ddl(keys))
               || ARRAY(SELECT sku_store.keys_column_ddl(keys) WHERE NOT in_place))
            WITH ORDINALITY AS d (ddl, n)
        WHERE ddl IS NOT NULL ORDER BY level DESC, relation, n);

    IF has_keys AND in_place THEN
        -- PostgreSQL would forget the names and tablespaces of partitions' indexes.
        FOR command IN
            SELECT format('DROP INDEX %s', indexrelid::regclass)
            FROM sku_store.table_tree(catalog)
            JOIN pg_attribute keys ON (attrelid, attname) = (relation, 'search_keys'),
            pg_index
            WHERE indexrelid IN (SELECT sku_store.column_dependents(keys, 'pg_class'))
              AND indexrelid NOT IN (SELECT inhrelid FROM pg_inherits)
        LOOP
            EXECUTE command;
        END LOOP;
        EXECUTE format('ALTER TABLE %s ALTER search_keys SET EXPRESSION AS (%s)',
                       catalog, expression);
    ELSE
        IF has_keys THEN
            EXECUTE format('ALTER TABLE %s DROP COLUMN search_keys', catalog);
        END IF;
        EXECUTE format('ALTER TABLE %s ADD COLUMN search_keys sku_store.search_keys'
                       ' GENERATED ALWAYS AS (%s) STORED', catalog, expression);
    END IF;

    FOREACH command IN ARRAY commands LOOP
        EXECUTE command;
    END LOOP;
    PERFORM set_config('default_tablespace', tablespace, true);
END
$$;
COMMENT ON FUNCTION sku_store.set_filter_fields IS
    'Internal: generates a catalog''s search keys with these fields';

-- A search compiles its filter once, for the fields of the table that it names.
CREATE FUNCTION sku_store.children_with_other_keys(catalog regclass) RETURNS SETOF regclass
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH tables AS (
        SELECT relation, pg_get_expr(adbin, adrelid) AS expression
        FROM sku_store.table_tree(catalog)
        JOIN pg_attribute ON (attrelid, attname) = (relation, 'search_keys')
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum))
    SELECT child.relation FROM tables parent, tables child
    WHERE parent.relation = catalog AND parent.expression IS NOT NULL
      AND child.expression IS DISTINCT FROM parent.expression
$$;
COMMENT ON FUNCTION sku_store.children_with_other_keys IS
    'Internal: the partitions and heirs of a catalog whose filter fields differ from its own';
/*
 * The options sort_fields and text_fields.  Like filter_fields, they are an argument of
 * the column search_keys, and their indexes are on that column.
 */

CREATE FUNCTION sku_store.catalog_sort_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_sort_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_sort_fields IS 'Internal: a catalog''s sort_fields';

CREATE FUNCTION sku_store.catalog_text_fields(catalog regclass) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_catalog_text_fields' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION sku_store.catalog_text_fields IS 'Internal: a catalog''s text_fields';

CREATE FUNCTION sku_store.catalog_key_fields(catalog regclass) RETURNS text[]
LANGUAGE sql STABLE STRICT
RETURN sku_store.join_key_fields(sku_store.catalog_filter_fields(catalog),
                                 sku_store.catalog_sort_fields(catalog),
                                 sku_store.catalog_text_fields(catalog));
COMMENT ON FUNCTION sku_store.catalog_key_fields IS
    'Internal: the fields that a catalog''s search keys are made with';

-- Ties go by rising id in both directions, so each direction needs an index.
-- A definition is spelled as pg_get_indexdef() spells it.
CREATE FUNCTION sku_store.listing_indexes(sort_fields text[], text_fields text[])
RETURNS TABLE (suffix text, definition text)
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('%s_%s_idx', left(regexp_replace(path, '[^a-zA-Z0-9]+', '_', 'g'), 20), way),
           format('btree (sku_store.stored_sort_key(search_keys, ''%s''::text, %s), id)',
                  replace(path, '''', ''''''), descending)
    FROM unnest(sort_fields) AS path,
         (VALUES ('asc', 'false'), ('desc', 'true')) AS ways (way, descending)
    UNION ALL
    SELECT 'words_idx', 'gin (search_keys sku_store.words_ops) WITH (gin_pending_list_limit = 64)'
    WHERE text_fields <> '{}'
$$;
COMMENT ON FUNCTION sku_store.listing_indexes IS 'Internal: the indexes that these options need';

CREATE FUNCTION sku_store.indexes_defined_as(catalog regclass, definition text)
RETURNS SETOF pg_index
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
    SELECT * FROM pg_index
    WHERE indrelid = catalog AND indpred IS NULL
      AND strpos(pg_get_indexdef(indexrelid), regexp_replace(definition, ' WITH \([^'']*$', '')) > 0
$$;
COMMENT ON FUNCTION sku_store.indexes_defined_as IS
    'Internal: a catalog''s indexes of one definition, whatever their storage options';

CREATE FUNCTION sku_store.set_key_fields(catalog regclass, filter_fields text[],
                                         sort_fields text[], text_fields text[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key_fields text[];
    index regclass;
    for_listings boolean := num_nonnulls(sort_fields, text_fields) > 0;
BEGIN
    IF NOT for_listings AND filter_fields IS NULL THEN
        RETURN;
    END IF;
    sort_fields := coalesce(sort_fields, sku_store.catalog_sort_fields(catalog));
    text_fields := coalesce(text_fields, sku_store.catalog_text_fields(catalog));
    key_fields := sku_store.join_key_fields(
        coalesce(filter_fields, sku_store.catalog_filter_fields(catalog)), sort_fields, text_fields);
    IF key_fields = sku_store.catalog_key_fields(catalog) THEN
        RETURN;
    END IF;

    FOR index IN
        SELECT indexrelid
        FROM (SELECT definition
              FROM sku_store.listing_indexes(sku_store.catalog_sort_fields(catalog),
                                             sku_store.catalog_text_fields(catalog))
              EXCEPT
              SELECT definition FROM sku_store.listing_indexes(sort_fields, text_fields)) AS unused,
             sku_store.indexes_defined_as(catalog, definition)
    LOOP
        EXECUTE format('DROP INDEX %s', index);
    END LOOP;
    PERFORM sku_store.set_filter_fields(catalog, key_fields);
    IF for_listings THEN
        PERFORM sku_store.create_search_indexes(catalog);
    END IF;
    EXECUTE format('ANALYZE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.set_key_fields IS
    'Internal: changes the fields in a catalog''s search keys; a NULL leaves an option as it is';
/*
 * Making, changing and dropping a catalog.
 */

CREATE FUNCTION sku_store.qualify_new_name(name text, default_schema name) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
BEGIN
    BEGIN
        parts := parse_ident(name);
    EXCEPTION WHEN invalid_parameter_value THEN
        -- It cannot be SQL's spelling of a name, so it is the name itself.
        parts := ARRAY[name];
    END;
    IF cardinality(parts) = 1 THEN
        parts := default_schema::text || parts;
    END IF;

    IF cardinality(parts) > 2 OR btrim(name) = '' THEN
        RAISE invalid_name USING MESSAGE = format('invalid catalog name "%s"', name);
    ELSIF parts[1] IS NULL THEN
        RAISE invalid_schema_name USING MESSAGE = 'no schema has been selected to create in';
    ELSIF octet_length(parts[2]) > 63 THEN
        RAISE name_too_long USING MESSAGE = 'catalog name is longer than 63 bytes';
    END IF;
    RETURN parts;
END
$$;
COMMENT ON FUNCTION sku_store.qualify_new_name IS
    'Internal: the schema and the name of a new catalog';

CREATE FUNCTION sku_store.create_table(schema_name text, table_name text, partitions int)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A sale is HOT only if the row's page has room for its next version.  This
    -- leaves 2 kB, beyond which PostgreSQL compresses a row or moves its document out.
    storage constant text := 'WITH (fillfactor = 74)';
    -- A sale compresses a large document anew, which pglz does slowly.
    compression constant text := (
        SELECT CASE WHEN 'lz4' = ANY (enumvals) THEN 'lz4' ELSE 'default' END
        FROM pg_settings WHERE name = 'default_toast_compression');
    -- DDL locks some twenty objects of each partition.  The table of locks has room for
    -- about twice its nominal size, and all sessions fail once it is full.
    locks constant int := 12;
    sessions constant int := current_setting('max_connections');
    catalog text := format('%I.%I', schema_name, table_name);
BEGIN
    IF partitions NOT BETWEEN 1 AND 1024 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = format('partitions must be from 1 to 1024, not %s', partitions);
    ELSIF partitions * locks > sessions * current_setting('max_locks_per_transaction')::bigint THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('this server has too few locks for %s partitions', partitions),
            HINT = format('Use fewer, or raise max_locks_per_transaction to %s.',
                          ceil(partitions * locks / sessions::numeric));
    END IF;

    EXECUTE format('CREATE TABLE %s (id text COLLATE "C" PRIMARY KEY,'
                   ' doc sku_store.product COMPRESSION %s NOT NULL,'
                   ' version bigint NOT NULL DEFAULT 1) %s', catalog, compression,
                   CASE WHEN partitions IS NULL THEN storage ELSE 'PARTITION BY HASH (id)' END);

    FOR remainder IN 0 .. coalesce(partitions, 0) - 1 LOOP
        EXECUTE format('CREATE TABLE %I.%I PARTITION OF %s'
                       ' FOR VALUES WITH (MODULUS %s, REMAINDER %s) %s', schema_name,
                       sku_store.unused_name(catalog::regclass, 'p' || remainder),
                       catalog, partitions, remainder, storage);
    END LOOP;
    RETURN catalog::regclass;
END
$$;
COMMENT ON FUNCTION sku_store.create_table IS
    'Internal: the bare table of a catalog, and its partitions';

CREATE FUNCTION sku_store.unused_name(catalog regclass, suffix text) RETURNS name
    AS 'MODULE_PATHNAME', 'sku_unused_name' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.unused_name IS
    'Internal: a free name in a catalog''s schema, from its name and a suffix';

CREATE FUNCTION sku_store.missing_search_indexes(catalog regclass)
RETURNS TABLE (suffix text, definition text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    -- A short pending list bounds what a search scans and one writer flushes.
    SELECT * FROM (VALUES
        ('terms_idx', 'gin (search_keys) WITH (gin_pending_list_limit = 256)'),
        ('prices_idx', 'gist (search_keys)'),
        ('min_price_idx', 'btree (sku_store.keys_min_price(search_keys))'),
        ('max_price_idx', 'btree (sku_store.keys_max_price(search_keys))')
        UNION ALL
        SELECT * FROM sku_store.listing_indexes(sku_store.catalog_sort_fields(catalog),
                                                sku_store.catalog_text_fields(catalog))
    ) AS needed (suffix, definition)
    WHERE NOT EXISTS (SELECT FROM sku_store.indexes_defined_as(catalog, definition)
                      WHERE indisvalid)
$$;
COMMENT ON FUNCTION sku_store.missing_search_indexes IS
    'Internal: the search indexes that a catalog should have and lacks';

-- With more memory, GIN's tree of entries outgrows the CPU cache and builds slower.
CREATE FUNCTION sku_store.create_search_indexes(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET maintenance_work_mem = '16MB'
SET standard_conforming_strings = on AS $$
DECLARE
    suffix text;
    definition text;
BEGIN
    FOR suffix, definition IN SELECT * FROM sku_store.missing_search_indexes(catalog) LOOP
        EXECUTE format('CREATE INDEX %I ON %s USING %s',
                       sku_store.unused_name(catalog, suffix), catalog, definition);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.create_search_indexes IS
    'Builds those of a catalog''s search indexes that are missing';

CREATE FUNCTION sku_store.create_catalog_in(default_schema name, name text, max_skus int,
                                            filter_fields text[], notify boolean,
                                            partitions int)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parts text[];
    catalog regclass;
BEGIN
    IF num_nulls(name, max_skus, filter_fields, notify) > 0 THEN
        RAISE null_value_not_allowed
            USING MESSAGE = 'name, max_skus, filter_fields and notify must not be null';
    END IF;

    parts := sku_store.qualify_new_name(name, default_schema);
    catalog := sku_store.create_table(parts[1], parts[2], partitions);
    PERFORM sku_store.set_max_skus(catalog, max_skus);
    PERFORM sku_store.check_filter_fields(filter_fields);
    PERFORM sku_store.set_filter_fields(catalog, filter_fields);
    PERFORM sku_store.set_notify(catalog, notify);
    PERFORM sku_store.create_search_indexes(catalog);

    -- Triggers fire in name order: users' own see the id, and their changes count.
    EXECUTE format('CREATE TRIGGER _sku_store_id BEFORE INSERT ON %s'
                   ' FOR EACH ROW EXECUTE FUNCTION sku_store.fill_id()', catalog);
    EXECUTE format('CREATE TRIGGER zz_sku_store_version BEFORE UPDATE ON %s'
                   ' FOR EACH ROW EXECUTE FUNCTION sku_store.raise_version()', catalog);
    PERFORM sku_store.create_companions(catalog);
    RETURN catalog;
END
$$;
COMMENT ON FUNCTION sku_store.create_catalog_in IS 'Internal: the work of create_catalog';

-- This body is bound now, so it can run under the caller's search_path and read it.
CREATE FUNCTION sku_store.create_catalog(name text, max_skus int = 100,
                                         filter_fields text[] = '{category,brand,tags}',
                                         notify boolean = false, partitions int = NULL)
RETURNS regclass LANGUAGE sql
RETURN sku_store.create_catalog_in(pg_catalog.current_schema(), name, max_skus,
                                   filter_fields, notify, partitions);
COMMENT ON FUNCTION sku_store.create_catalog IS
    'Creates a table of products, with its constraint, triggers, indexes and order tables';

CREATE FUNCTION sku_store.alter_catalog(catalog regclass, max_skus int = NULL,
                                        filter_fields text[] = NULL, notify boolean = NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    IF max_skus <> sku_store.catalog_max_skus(catalog) THEN
        PERFORM sku_store.set_max_skus(catalog, max_skus);
    END IF;
    PERFORM sku_store.set_key_fields(catalog, filter_fields, NULL, NULL);
    IF notify IS NOT NULL THEN
        PERFORM sku_store.set_notify(catalog, notify);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.alter_catalog IS
    'Changes a catalog''s options; a NULL leaves one as it is';

CREATE FUNCTION sku_store.drop_catalog(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    PERFORM sku_store.drop_companions(catalog);
    EXECUTE format('DROP TABLE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.drop_catalog IS
    'Drops a catalog, with its orders and request keys';

CREATE FUNCTION sku_store.require_catalog(catalog regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_require_catalog' LANGUAGE C STABLE;
COMMENT ON FUNCTION sku_store.require_catalog IS
    'Internal: raises an error unless the table is a catalog';

/*
 * A catalog's options as one JSON object.
 */

CREATE FUNCTION sku_store.refuse_option(given text, known text[]) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_refuse_option' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.refuse_option IS
    'Internal: raises the error for an unknown option, with the nearest known one';

CREATE FUNCTION sku_store.catalog_options(catalog regclass) RETURNS jsonb
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_build_object(
        'max_skus', sku_store.catalog_max_skus(catalog),
        'filter_fields', sku_store.catalog_filter_fields(catalog),
        'sort_fields', sku_store.catalog_sort_fields(catalog),
        'text_fields', sku_store.catalog_text_fields(catalog),
        'notify', EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog
                          AND tgfoid = 'sku_store.notify_change'::regproc),
        'ledger', EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog AND tgtype & 1 = 1
                          AND tgfoid = to_regproc('sku_store.record_stock')))
$$;
COMMENT ON FUNCTION sku_store.catalog_options IS 'Internal: all of a catalog''s options';

-- An option's present value shows what type it takes.
CREATE FUNCTION sku_store.changed_options(present jsonb, options jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changed jsonb := '{}';
    name text;
    value jsonb;
BEGIN
    IF options IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'argument "options" must not be null';
    ELSIF jsonb_typeof(options) <> 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'options must be a JSON object',
            HINT = 'They look like {"max_skus": 20}.';
    END IF;

    FOR name, value IN SELECT * FROM jsonb_each(options) LOOP
        IF NOT present ? name THEN
            PERFORM sku_store.refuse_option(name, ARRAY(SELECT jsonb_object_keys(present)));
        END IF;
        CONTINUE WHEN value IN ('null', present -> name);
        IF jsonb_typeof(value) <> jsonb_typeof(present -> name)
           OR value @? 'strict $[*] ? (@.type() != "string")'
           OR value @? 'strict $ ? (@ != @.floor() || @.abs() > 2147483647)' THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('invalid value %s for option "%s"', left(value::text, 80), name),
                HINT = CASE jsonb_typeof(present -> name)
                    WHEN 'number' THEN 'It takes a whole number.'
                    WHEN 'array' THEN 'It takes an array of field names.'
                    ELSE 'It takes true or false.' END;
        END IF;
        changed := changed || jsonb_build_object(name, value);
    END LOOP;
    RETURN changed;
END
$$;
COMMENT ON FUNCTION sku_store.changed_options IS
    'Internal: checks the form of options, and keeps those that differ from the present ones';

CREATE FUNCTION sku_store.option_fields(options jsonb, name text) RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT
RETURN CASE WHEN options ? name THEN ARRAY(SELECT jsonb_array_elements_text(options -> name)) END;
COMMENT ON FUNCTION sku_store.option_fields IS
    'Internal: an option that lists fields; NULL if it is absent';

CREATE FUNCTION sku_store.configure_catalog(catalog regclass, options jsonb = '{}')
RETURNS jsonb LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changed jsonb;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    changed := sku_store.changed_options(sku_store.catalog_options(catalog), options);
    PERFORM sku_store.alter_catalog(catalog, (changed -> 'max_skus')::int,
                                    notify => (changed -> 'notify')::boolean);
    PERFORM sku_store.set_key_fields(catalog, sku_store.option_fields(changed, 'filter_fields'),
                                     sku_store.option_fields(changed, 'sort_fields'),
                                     sku_store.option_fields(changed, 'text_fields'));
    PERFORM sku_store.set_ledger(catalog, (changed -> 'ledger')::boolean);
    RETURN sku_store.catalog_options(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.configure_catalog IS
    'Changes the named options of a catalog, and returns them all';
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

-- Making two values one.  src/catalog/merge.c does the work on the catalogs.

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
    -- Writing the target makes a merge of it fail if its snapshot misses this one.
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
/*
 * Storefront search.
 *
 * Compiling a plan takes longer than these searches do, so the JIT is off.  The
 * best plan depends on the filter, so a session must not force generic ones.
 */

CREATE FUNCTION sku_store.find(catalog regclass, filter jsonb = '{}', sort jsonb = NULL,
                               page_size int = 20, after text = NULL)
    RETURNS TABLE (id text, doc jsonb, matching_skus jsonb, price numeric,
                   version bigint, cursor text)
    AS 'MODULE_PATHNAME', 'sku_find'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 20;
COMMENT ON FUNCTION sku_store.find IS
    'A page of the products that match a filter; after takes a row''s cursor';

CREATE FUNCTION sku_store.explain_find(catalog regclass, filter jsonb = '{}',
                                       sort jsonb = NULL, page_size int = 20,
                                       after text = NULL, run boolean = false)
    RETURNS SETOF text
    AS 'MODULE_PATHNAME', 'sku_explain_find' LANGUAGE C
    SET jit = off SET plan_cache_mode = auto ROWS 20;
COMMENT ON FUNCTION sku_store.explain_find IS
    'The plan that find uses; with run, as EXPLAIN ANALYZE shows it';

CREATE FUNCTION sku_store.count_products(catalog regclass, filter jsonb = '{}')
    RETURNS bigint
    AS 'MODULE_PATHNAME', 'sku_count_products'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto;
COMMENT ON FUNCTION sku_store.count_products IS
    'The number of products that match a filter';

CREATE FUNCTION sku_store.price_range(catalog regclass, filter jsonb = '{}')
    RETURNS TABLE (min_price numeric, max_price numeric)
    AS 'MODULE_PATHNAME', 'sku_price_range'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 1;
COMMENT ON FUNCTION sku_store.price_range IS
    'The lowest and the highest price of the matching SKUs, for a price slider';

CREATE FUNCTION sku_store.facets(catalog regclass, filter jsonb = '{}',
                                 fields text[] = NULL)
    RETURNS TABLE (field text, value text, label text, products bigint)
    AS 'MODULE_PATHNAME', 'sku_facets'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 50;
COMMENT ON FUNCTION sku_store.facets IS
    'For each value of each field, the number of products that choosing it would find';

CREATE FUNCTION sku_store.sku_options(doc jsonb, selected jsonb = '{}')
    RETURNS TABLE (attr text, code text, label text, availability text)
    AS 'MODULE_PATHNAME', 'sku_sku_options' LANGUAGE C STABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION sku_store.sku_options IS
    'A product''s options, and whether each can be bought with the others selected';

CREATE FUNCTION sku_store.sort_key(doc jsonb, path text, descending boolean)
    RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_sort_key' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.sort_key IS
    'Internal: bytes that sort as MongoDB sorts a product''s field';

/*
 * A whole listing page in one call.  Its settings are those of the other searches.
 */

CREATE FUNCTION sku_store.listing(catalog regclass, request jsonb = '{}') RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_listing'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto;
COMMENT ON FUNCTION sku_store.listing IS
    'A page of products as a shopper sees them, with its total, facets and price buckets';

CREATE FUNCTION sku_store.on_shelf(doc jsonb) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_on_shelf' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.on_shelf IS
    'Internal: a product without its off_shelf SKUs; NULL if it has no others';

CREATE FUNCTION sku_store.match_in_stock(sku_store.search_keys, sku_store.key_filter,
                                         doc jsonb, filter jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_match_in_stock' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.match_in_stock IS
    'Internal: whether one of a product''s matching SKUs is in stock';
-- Moving the stock of one SKU.

CREATE TYPE sku_store.stock_result AS (
    outcome text, stock int, status text, price numeric, version bigint, replayed bool
);
COMMENT ON TYPE sku_store.stock_result IS
    'The answer of a stock call, with the SKU as the call left it';

CREATE FUNCTION sku_store.can_move_stock(doc sku_store.product, sku_id text, units bigint)
RETURNS bool
AS 'MODULE_PATHNAME', 'sku_can_move_stock' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.can_move_stock IS
    'Internal: whether a tracked SKU can take these units, or sell them if negative';

CREATE FUNCTION sku_store.move_stock(doc sku_store.product, sku_id text, units bigint)
RETURNS sku_store.product
AS 'MODULE_PATHNAME', 'sku_move_stock' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.move_stock IS
    'Internal: the product after that movement; unchanged if it is refused';

CREATE FUNCTION sku_store.decrement_stock(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_decrement_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.decrement_stock IS
    'Sells units of a SKU if it has them; safe to repeat with a request_id';

CREATE FUNCTION sku_store.increment_stock(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_increment_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.increment_stock IS
    'Adds units to a SKU; safe to repeat with a request_id';

CREATE FUNCTION sku_store.set_stock(
    catalog regclass, product_id text, sku_id text, stock bigint, expected bigint = NULL)
RETURNS SETOF sku_store.stock_result ROWS 1
AS 'MODULE_PATHNAME', 'sku_set_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.set_stock IS
    'Sets the stock of a SKU, optionally only if it is as expected';

CREATE PROCEDURE sku_store.flash_decrement(
    catalog regclass, product_id text, sku_id text,
    quantity bigint = 1, request_id text = NULL,
    INOUT outcome text = NULL, INOUT stock int = NULL, INOUT status text = NULL,
    INOUT price numeric = NULL, INOUT version bigint = NULL, INOUT replayed bool = NULL)
AS 'MODULE_PATHNAME', 'sku_flash_decrement' LANGUAGE c;
COMMENT ON PROCEDURE sku_store.flash_decrement IS
    'decrement_stock for one very hot SKU: commits, frees the row, then waits for the WAL';

-- The tables beside a catalog that hold its orders, its request keys and its ledger.
--
-- Each is tied to its catalog by a constraint trigger FROM the catalog that never
-- fires.  PostgreSQL keeps that reference through renames, dumps and upgrades, and
-- drops it with the catalog, so that a namesake inherits nothing.

-- In the order of locking.  "key" is the column by which Citus distributes the table.
CREATE FUNCTION sku_store.companion_kinds()
RETURNS TABLE (kind text, key text, columns text, indexes text[]) ROWS 3
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    VALUES ('requests', 'request_id',
            'request_id text COLLATE "C" PRIMARY KEY,
             changed_at timestamptz NOT NULL,
             call jsonb NOT NULL,
             lines jsonb',
            '{}'::text[]),
           ('orders', 'order_id',
            'order_id text COLLATE "C" PRIMARY KEY,
             state text NOT NULL,
             placed_at timestamptz NOT NULL,
             changed_at timestamptz NOT NULL,
             expires_at timestamptz,
             hold interval,
             lines jsonb,
             cancellation jsonb',
            ARRAY['(expires_at, order_id) WHERE expires_at IS NOT NULL']),
           ('ledger', NULL,
            'at timestamptz NOT NULL,
             counted_at timestamptz,
             moved bigint NOT NULL DEFAULT 0,
             shelved bigint NOT NULL DEFAULT 0,
             pid int NOT NULL DEFAULT 0,
             change int,
             stock int,
             product_id text COLLATE "C" NOT NULL,
             sku_id text COLLATE "C" NOT NULL,
             reason text NOT NULL,
             key text,
             role text NOT NULL,
             PRIMARY KEY (product_id, at, sku_id, pid)',
            '{}')
$$;
COMMENT ON FUNCTION sku_store.companion_kinds IS
    'Internal: the kinds of companion table, and their definitions';

CREATE FUNCTION sku_store.companion_link() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION sku_store.companion_link IS
    'Internal: marks the trigger that ties a companion table to its catalog';

CREATE FUNCTION sku_store.companion(catalog regclass, kind text) RETURNS regclass
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT tgrelid::regclass
    FROM pg_trigger
    WHERE tgconstrrelid = catalog
      AND tgfoid = 'sku_store.companion_link'::regproc
      AND tgname = 'sku_store_' || kind
    ORDER BY oid
    LIMIT 1
$$;
COMMENT ON FUNCTION sku_store.companion IS
    'The table that holds a catalog''s ''orders'', its ''requests'' or its ''ledger''';

CREATE FUNCTION sku_store.companions(catalog regclass) RETURNS SETOF regclass ROWS 2
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT companion
    FROM sku_store.companion_kinds(), sku_store.companion(catalog, kind)
    WHERE companion IS NOT NULL
$$;
COMMENT ON FUNCTION sku_store.companions IS 'Internal: the companion tables of a catalog';

CREATE FUNCTION sku_store.missing_companions(catalog regclass) RETURNS SETOF text ROWS 1
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT kind FROM sku_store.companion_kinds()
    WHERE sku_store.companion(catalog, kind) IS NULL
      AND (kind <> 'ledger' OR (sku_store.catalog_options(catalog) -> 'ledger')::boolean)
$$;
COMMENT ON FUNCTION sku_store.missing_companions IS
    'Internal: the kinds of companion table that a catalog needs and lacks';

CREATE FUNCTION sku_store.create_companion(catalog regclass, kind text, columns text)
RETURNS regclass
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The tables of a dropped namesake may still be there.
    companion text := format('%s.%I', relnamespace::regnamespace,
                             sku_store.unused_name(catalog, kind))
                      FROM pg_class WHERE oid = catalog;
BEGIN
    EXECUTE format('CREATE TABLE %s (%s)', companion, columns);
    PERFORM sku_store.leave_only_select(companion::regclass);
    EXECUTE format('COMMENT ON TABLE %s IS %L', companion,
                   format('The %s of a sku_store catalog', kind));
    EXECUTE format('CREATE CONSTRAINT TRIGGER %I AFTER DELETE ON %s FROM %s FOR EACH ROW '
                   'WHEN (false) EXECUTE FUNCTION sku_store.companion_link()',
                   'sku_store_' || kind, companion, catalog);
    RETURN companion::regclass;
END
$$;
COMMENT ON FUNCTION sku_store.create_companion IS
    'Internal: makes one companion table under a free name';

CREATE FUNCTION sku_store.create_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing record;
    companion regclass;
    definition text;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    FOR missing IN
        SELECT * FROM sku_store.companion_kinds()
        WHERE kind IN (SELECT sku_store.missing_companions(catalog))
    LOOP
        companion := sku_store.create_companion(catalog, missing.kind, missing.columns);
        FOREACH definition IN ARRAY missing.indexes LOOP
            EXECUTE format('CREATE INDEX ON %s %s', companion, definition);
        END LOOP;
    END LOOP;
    PERFORM sku_store.align_companions(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.create_companions IS
    'Internal: makes the companion tables that a catalog lacks';

CREATE FUNCTION sku_store.drop_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    companion regclass;
BEGIN
    FOREACH companion IN ARRAY ARRAY(SELECT sku_store.companions(catalog)) LOOP
        EXECUTE format('DROP TABLE %s', companion);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.drop_companions IS
    'Internal: drops the companion tables of a catalog';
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
    'Forgets old orders and request keys, except open holds, and counts them';

-- Counts and feeds.

CREATE FUNCTION sku_store.update_skus(
    catalog regclass, rows jsonb, counted_at timestamptz = NULL)
RETURNS TABLE (item int, product_id text, sku_id text, outcome text,
               stock int, held bigint, shortfall int, price numeric)
AS 'MODULE_PATHNAME', 'sku_update_skus' LANGUAGE c;
COMMENT ON FUNCTION sku_store.update_skus IS
    'Applies a feed of counts, prices and other SKU fields, and answers each row';

CREATE FUNCTION sku_store.stock_levels(catalog regclass, filter jsonb = '{}')
RETURNS TABLE (product_id text, sku_id text, attrs jsonb, price numeric, status text,
               stock int, held bigint, on_hand bigint, shortfall int)
AS 'MODULE_PATHNAME', 'sku_stock_levels' LANGUAGE c STABLE;
COMMENT ON FUNCTION sku_store.stock_levels IS
    'The sellable, held and shelved units of each matching SKU';

CREATE FUNCTION sku_store.is_distributed(catalog regclass) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = catalog);
END
$$;
COMMENT ON FUNCTION sku_store.is_distributed IS 'Internal: whether Citus manages a table';
-- The ledger: a companion table, and the triggers that write it.

CREATE FUNCTION sku_store.record_stock() RETURNS trigger
AS 'MODULE_PATHNAME', 'sku_record_stock' LANGUAGE c;
COMMENT ON FUNCTION sku_store.record_stock IS
    'Internal: records a catalog''s changes of stock in its ledger';

CREATE FUNCTION sku_store.stock_history(catalog regclass, product_id text, sku_id text = NULL)
RETURNS TABLE (at timestamptz, sku_id text, change int, stock int,
               reason text, key text, role text)
AS 'MODULE_PATHNAME', 'sku_stock_history' LANGUAGE c;
COMMENT ON FUNCTION sku_store.stock_history IS
    'The recorded changes of a product''s stock, or of one SKU''s, oldest first';

-- PostgreSQL gives partitions their parent's row triggers, but not those on TRUNCATE.
CREATE FUNCTION sku_store.missing_ledger_triggers(catalog regclass)
RETURNS TABLE (relation regclass, name text, events text, level text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM (
        SELECT catalog, '_sku_store_ledger', 'AFTER INSERT OR UPDATE OR DELETE', 'ROW'
        UNION ALL
        SELECT oid, '_sku_store_ledger_truncate', 'BEFORE TRUNCATE', 'STATEMENT'
        FROM pg_class
        WHERE oid IN (SELECT catalog UNION SELECT relid FROM pg_partition_tree(catalog))
          AND relkind = 'r'
    ) AS needed (relation, name, events, level)
    WHERE NOT EXISTS (SELECT FROM pg_trigger
                      WHERE tgrelid = relation AND tgfoid = 'sku_store.record_stock'::regproc
                        AND (tgtype & 1 = 1) = (level = 'ROW'))
$$;
COMMENT ON FUNCTION sku_store.missing_ledger_triggers IS
    'Internal: the triggers that a catalog needs to keep a ledger, and lacks';

CREATE FUNCTION sku_store.ledger_balances(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT product_id, sku_id, stock, coalesce(recorded, 0)
        FROM (SELECT id AS product_id, sku ->> 'sku_id' COLLATE "C" AS sku_id,
                     (sku ->> 'stock')::numeric::int AS stock
              FROM %s, jsonb_array_elements(doc -> 'skus') AS sku) AS stored
        FULL JOIN (SELECT product_id, sku_id, sum(change) AS recorded FROM %s GROUP BY 1, 2)
            AS entries USING (product_id, sku_id)
        WHERE stock IS NOT NULL OR recorded <> 0
    $query$, catalog, sku_store.companion(catalog, 'ledger'));
END
$$;
COMMENT ON FUNCTION sku_store.ledger_balances IS
    'Internal: each SKU''s stock beside the sum of its changes in the ledger';

CREATE FUNCTION sku_store.latest_balances(catalog regclass)
RETURNS TABLE (product_id text, sku_id text, stock int, recorded bigint)
AS 'MODULE_PATHNAME', 'sku_latest_balances' LANGUAGE c STRICT;
COMMENT ON FUNCTION sku_store.latest_balances IS
    'Internal: the same for the owner, past the transaction''s snapshot and the policies';

-- An opening is as good as a count: nothing is known of the time before it.
CREATE FUNCTION sku_store.open_ledger(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing record;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    IF sku_store.is_distributed(catalog) THEN
        RAISE feature_not_supported
            USING MESSAGE = format('distributed catalog %s cannot have a ledger', catalog),
                  DETAIL = 'Its triggers would run on the workers.';
    END IF;

    -- An order has locked its products before it writes them; this waits for it.
    EXECUTE format('LOCK %s IN EXCLUSIVE MODE', catalog);
    FOR missing IN SELECT * FROM sku_store.missing_ledger_triggers(catalog) LOOP
        EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH %s'
                       ' EXECUTE FUNCTION sku_store.record_stock()',
                       missing.name, missing.events, missing.relation, missing.level);
    END LOOP;
    PERFORM sku_store.create_companions(catalog);

    EXECUTE format($insert$
        INSERT INTO %s (at, counted_at, change, stock, product_id, sku_id, reason, role)
        SELECT $2, $2, coalesce(stock, 0) - recorded, stock, product_id, sku_id,
               'opening', current_user
        FROM sku_store.latest_balances($1)
    $insert$, sku_store.companion(catalog, 'ledger')) USING catalog, clock_timestamp();
END
$$;
COMMENT ON FUNCTION sku_store.open_ledger IS
    'Makes what a catalog''s ledger lacks, and brings it in line with the stock';

CREATE FUNCTION sku_store.set_ledger(catalog regclass, ledger boolean) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    recorder pg_trigger;
BEGIN
    IF ledger THEN
        PERFORM sku_store.open_ledger(catalog);
        RETURN;
    END IF;
    FOR recorder IN
        SELECT * FROM pg_trigger
        WHERE tgrelid IN (SELECT catalog UNION SELECT relid FROM pg_partition_tree(catalog))
          AND tgfoid = 'sku_store.record_stock'::regproc AND tgparentid = 0
    LOOP
        EXECUTE format('DROP TRIGGER %I ON %s', recorder.tgname, recorder.tgrelid::regclass);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.set_ledger IS
    'Internal: turns a catalog''s ledger on or off; its entries stay';

-- A SKU that is gone or untracked leaves nothing.  One with a single opening is left be.
CREATE FUNCTION sku_store.fold_ledger(cutoff timestamptz, only_products text[],
                                      catalog regclass, role text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ledger regclass := sku_store.companion(catalog, 'ledger');
BEGIN
    EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', ledger);
    EXECUTE format($fold$
        WITH folded AS (
            DELETE FROM %1$s
            WHERE at <= $1 AND (product_id, sku_id) IN (
                SELECT product_id, sku_id FROM %1$s
                WHERE at <= $1 AND ($2 IS NULL OR product_id = ANY ($2))
                GROUP BY 1, 2 HAVING count(*) > 1 OR min(reason) <> 'opening')
            RETURNING *)
        INSERT INTO %1$s (at, counted_at, change, stock, product_id, sku_id, reason, role)
        SELECT max(at), max(at), sum(change), sum(change), product_id, sku_id, 'opening', $3
        FROM folded GROUP BY product_id, sku_id
        HAVING max(at) FILTER (WHERE stock IS NOT NULL)
             = max(at) FILTER (WHERE change IS NOT NULL)
    $fold$, ledger) USING cutoff, only_products, role;
END
$$;
COMMENT ON FUNCTION sku_store.fold_ledger IS
    'Internal: replaces each SKU''s old entries with an opening';
-- Import and export.

CREATE FUNCTION sku_store.import(catalog regclass, data text, options jsonb DEFAULT '{}')
RETURNS jsonb
LANGUAGE c VOLATILE PARALLEL UNSAFE
AS 'MODULE_PATHNAME', 'sku_import';

COMMENT ON FUNCTION sku_store.import(regclass, text, jsonb) IS
'Stores the products of a JSON, Shopify, WooCommerce, Magento, feed or plain CSV file, and returns a report. Options: format, learn, on_error, mode, stock, counted_at, dry_run, fields, decimal.';

CREATE FUNCTION sku_store.import_bytes(catalog regclass, data bytea, options jsonb DEFAULT '{}')
RETURNS jsonb
LANGUAGE c VOLATILE PARALLEL UNSAFE
AS 'MODULE_PATHNAME', 'sku_import_bytes';

COMMENT ON FUNCTION sku_store.import_bytes(regclass, bytea, jsonb) IS
'Like import(), for a file as it was saved: UTF-8, UTF-16, or what the option "encoding" names.';

CREATE FUNCTION sku_store.export(catalog regclass, format text DEFAULT 'jsonl', filter jsonb DEFAULT '{}')
RETURNS SETOF text
LANGUAGE c STABLE PARALLEL RESTRICTED
AS 'MODULE_PATHNAME', 'sku_export';

COMMENT ON FUNCTION sku_store.export(regclass, text, jsonb) IS
'The lines of a file of the matching products in id order: ''jsonl'' has a line for each product, ''csv'' a row for each SKU.';

-- Distributing a catalog on Citus.
--
-- Every node checks documents and reads filters, so each needs the vocabulary in
-- its own tables.  Changes travel as inserts into a reference table, whose shards
-- apply them and store nothing.  Thus they commit or roll back on all nodes at once.

CREATE FUNCTION sku_store.is_citus_worker() RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_local_group WHERE groupid <> 0);
END
$$;
COMMENT ON FUNCTION sku_store.is_citus_worker IS
    'Internal: whether this server is a worker of a Citus cluster';

CREATE FUNCTION sku_store.relay_vocabulary(source text, rows jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('sku_store.vocabulary_relay') IS NOT NULL THEN
        INSERT INTO sku_store.vocabulary_relay VALUES (source, rows);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.relay_vocabulary IS
    'Internal: sends rows of the vocabulary to the Citus workers, if there are any';
REVOKE ALL ON FUNCTION sku_store.relay_vocabulary FROM PUBLIC;

CREATE FUNCTION sku_store.send_vocabulary() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.relay_vocabulary(TG_TABLE_NAME, jsonb_build_array(NEW));
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION sku_store.send_vocabulary IS
    'Internal: sends a changed row of the vocabulary to the Citus workers';

CREATE FUNCTION sku_store.receive_vocabulary() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT sku_store.is_citus_worker() THEN
        RETURN NULL;
    ELSIF NEW.source = 'vocabulary_terms' THEN
        INSERT INTO sku_store.vocabulary_terms
        SELECT * FROM jsonb_populate_recordset(NULL::sku_store.vocabulary_terms, NEW.rows)
        ON CONFLICT (scope, code) DO UPDATE
        SET (label, folded_label, position, retired,
             merged_into, labels, folded_labels, ordered_by_hand)
            = (excluded.label, excluded.folded_label, excluded.position, excluded.retired,
               excluded.merged_into, excluded.labels, excluded.folded_labels,
               excluded.ordered_by_hand);
    ELSIF NEW.source = 'dropped_spellings' THEN
        DELETE FROM sku_store.vocabulary_spellings s
        USING jsonb_populate_recordset(NULL::sku_store.vocabulary_spellings, NEW.rows) d
        WHERE (s.scope, s.spelling) = (d.scope, d.spelling);
    ELSE
        INSERT INTO sku_store.vocabulary_spellings
        SELECT * FROM jsonb_populate_recordset(NULL::sku_store.vocabulary_spellings, NEW.rows)
        ON CONFLICT (scope, spelling) DO UPDATE SET code = excluded.code;
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION sku_store.receive_vocabulary IS
    'Internal: stores rows of the coordinator''s vocabulary on a Citus worker';

CREATE FUNCTION sku_store.distribute_vocabulary() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
        RAISE object_not_in_prerequisite_state
            USING MESSAGE = 'Citus is not installed in this database',
                  HINT = 'Run CREATE EXTENSION citus and add the workers first.';
    END IF;
    -- Our triggers touch only their own row or node, which is safe.
    SET LOCAL citus.enable_unsafe_triggers = on;
    -- One connection a worker, so that shards see the definitions before the commit.
    SET LOCAL citus.multi_shard_modify_mode = sequential;
    LOCK sku_store.vocabulary_terms IN SHARE ROW EXCLUSIVE MODE;

    IF to_regclass('sku_store.vocabulary_relay') IS NULL THEN
        CREATE TABLE sku_store.vocabulary_relay (source text, rows jsonb);
        COMMENT ON TABLE sku_store.vocabulary_relay IS
            'Internal: carries changes of the vocabulary to the Citus workers';
        PERFORM sku_store.leave_only_select(to_regclass('sku_store.vocabulary_relay'));
        CREATE TRIGGER receive BEFORE INSERT ON sku_store.vocabulary_relay
            FOR EACH ROW EXECUTE FUNCTION sku_store.receive_vocabulary();
    END IF;
    IF NOT EXISTS (SELECT FROM pg_dist_partition
                   WHERE logicalrelid = to_regclass('sku_store.vocabulary_relay')) THEN
        PERFORM create_reference_table(to_regclass('sku_store.vocabulary_relay'));
    END IF;
    PERFORM replicate_reference_tables('block_writes');
    CREATE OR REPLACE TRIGGER send AFTER INSERT OR UPDATE ON sku_store.vocabulary_terms
        FOR EACH ROW EXECUTE FUNCTION sku_store.send_vocabulary();
    CREATE OR REPLACE TRIGGER send AFTER INSERT OR UPDATE ON sku_store.vocabulary_spellings
        FOR EACH ROW EXECUTE FUNCTION sku_store.send_vocabulary();

    PERFORM sku_store.adopt_terms('');
    PERFORM sku_store.adopt_terms(attr) FROM sku_store.vocabulary_enums;
    EXECUTE 'INSERT INTO sku_store.vocabulary_relay VALUES ($1, $2), ($3, $4)'
    USING 'vocabulary_terms', (SELECT jsonb_agg(t) FROM sku_store.vocabulary_terms t),
          'vocabulary_spellings', (SELECT jsonb_agg(s) FROM sku_store.vocabulary_spellings s);
END
$$;
COMMENT ON FUNCTION sku_store.distribute_vocabulary IS
    'Copies the vocabulary to every Citus worker, now and at each later definition';

CREATE FUNCTION sku_store.distribute_catalog(catalog regclass, shard_count int = NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET client_min_messages = warning AS $$
DECLARE
    relation regclass;
    key text;
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    IF EXISTS (SELECT FROM pg_trigger
               WHERE tgrelid = catalog AND tgfoid = 'sku_store.notify_change'::regproc) THEN
        RAISE feature_not_supported
            USING MESSAGE = format('cannot distribute catalog %s while notify is on', catalog),
                  DETAIL = 'Its messages would be sent on the workers, where nobody listens.',
                  HINT = 'Turn it off with sku_store.alter_catalog().';
    ELSIF (sku_store.catalog_options(catalog) -> 'ledger')::boolean THEN
        RAISE feature_not_supported
            USING MESSAGE = format('cannot distribute catalog %s while its ledger is on', catalog),
                  DETAIL = 'Its triggers would run on the workers.',
                  HINT = 'Turn it off with sku_store.configure_catalog().';
    END IF;
    PERFORM sku_store.distribute_vocabulary();

    -- One call reaches these as different roles, which Citus allows only if they
    -- are not co-located.
    FOR relation, key IN
        SELECT catalog, 'id'
        UNION ALL
        SELECT sku_store.companion(catalog, k.kind), k.key FROM sku_store.companion_kinds() k
        WHERE k.key IS NOT NULL
    LOOP
        CONTINUE WHEN sku_store.is_distributed(relation);
        PERFORM create_distributed_table(relation, key, colocate_with => 'none',
                                         shard_count => shard_count);
        PERFORM truncate_local_data_after_distributing_table(relation);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.distribute_catalog IS
    'Spreads a catalog, its orders and its keys over the workers of a Citus cluster';

REVOKE ALL ON FUNCTION sku_store.send_vocabulary, sku_store.receive_vocabulary,
    sku_store.distribute_vocabulary, sku_store.distribute_catalog FROM PUBLIC;

-- Finding what is wrong with a catalog.  Where SQL can mend it, the hint is that SQL.

CREATE TYPE sku_store.finding AS (severity text, problem text, hint text);
COMMENT ON TYPE sku_store.finding IS 'A row of check_catalog; severity is error or warning';

CREATE FUNCTION sku_store.product_problem(doc jsonb) RETURNS text
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'sku_product_problem';
COMMENT ON FUNCTION sku_store.product_problem IS
    'Why a document is not a valid product, or NULL if it is';

CREATE FUNCTION sku_store.check_definition(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'error', 'the primary key is missing',
           format('ALTER TABLE %s ADD PRIMARY KEY (id);', catalog)
    WHERE NOT EXISTS (SELECT FROM pg_index WHERE indrelid = catalog AND indisprimary)
    UNION ALL
    SELECT 'error', 'constraint sku_store_limits is missing',
           format('SELECT sku_store.alter_catalog(%L, max_skus => 100);', catalog)
    WHERE NOT EXISTS (SELECT FROM pg_constraint
                      WHERE conrelid = catalog AND conname = 'sku_store_limits')
    UNION ALL
    SELECT 'error', format('trigger %I is missing', name),
           format('CREATE TRIGGER %I BEFORE %s ON %s FOR EACH ROW EXECUTE FUNCTION %s();',
                  name, event, catalog, function)
    FROM (VALUES ('_sku_store_id', 'INSERT', 'sku_store.fill_id'::regproc),
                 ('zz_sku_store_version', 'UPDATE', 'sku_store.raise_version'::regproc)
         ) AS needed (name, event, function)
    WHERE NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = catalog AND tgfoid = function)
    UNION ALL
    SELECT 'error', format('trigger %I is disabled', tgname),
           format('ALTER TABLE %s ENABLE TRIGGER %I;', catalog, tgname)
    FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE tgrelid = catalog AND pronamespace = 'sku_store'::regnamespace
      AND tgenabled IN ('D', 'R')
    UNION ALL
    SELECT 'error', format('the table of %s is missing', kind),
           format('SELECT sku_store.create_companions(%L);', catalog)
    FROM sku_store.missing_companions(catalog) AS kind
$$;
COMMENT ON FUNCTION sku_store.check_definition IS
    'Internal: finds missing constraints, triggers and companion tables';

CREATE FUNCTION sku_store.check_indexes(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH indexes AS (
        SELECT indexrelid::regclass AS index, indrelid, indisvalid, relispartition
        FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
        WHERE indrelid = catalog OR indrelid IN (SELECT relid FROM pg_partition_tree(catalog))
    )
    SELECT 'error', format('index %s is invalid', index),
           format('REINDEX INDEX CONCURRENTLY %s;', index)
    FROM indexes WHERE NOT indisvalid
    UNION ALL
    SELECT 'warning', format('no valid index is %s', split_part(definition, ' WITH', 1)),
           format('SELECT sku_store.create_search_indexes(%L);', catalog)
    FROM sku_store.missing_search_indexes(catalog)
    UNION ALL
    SELECT DISTINCT 'warning',
           format('index %s reads column %s, so no sale is a HOT update', index, attname),
           format('DROP INDEX %s; -- and add the field to filter_fields instead', index)
    FROM indexes
    JOIN pg_depend ON (classid, objid, refclassid, refobjid)
                    = ('pg_class'::regclass, index, 'pg_class'::regclass, indrelid)
    JOIN pg_attribute ON (attrelid, attnum) = (indrelid, refobjsubid)
    WHERE attname IN ('doc', 'version') AND NOT relispartition
$$;
COMMENT ON FUNCTION sku_store.check_indexes IS
    'Internal: finds missing and invalid indexes, and those that slow every sale';

CREATE FUNCTION sku_store.check_stored_product(catalog regclass, id text, doc jsonb,
                                               keys sku_store.search_keys,
                                               filter_fields text[])
    RETURNS SETOF sku_store.finding ROWS 1 LANGUAGE plpgsql STABLE
    SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    advised_skus CONSTANT integer := 20;
    problem text := sku_store.product_problem(doc);
BEGIN
    IF problem IS NULL AND doc ->> '_id' <> id THEN
        problem := format('its _id is %s', doc -> '_id');
    END IF;
    IF problem IS NOT NULL THEN
        RETURN NEXT ('error'::text, format('product "%s" is invalid: %s', id, problem),
                     'Define the attribute or value that it lacks, or UPDATE its doc.'::text);
        RETURN;
    END IF;

    IF NOT record_image_eq(ROW(keys), ROW(sku_store.make_search_keys(doc, filter_fields))) THEN
        RETURN NEXT ('error'::text, format('product "%s" has stale search keys', id),
                     format('UPDATE %s SET doc = doc WHERE id = %L;', catalog, id));
    END IF;
    IF jsonb_array_length(doc -> 'skus') > 3 * advised_skus THEN
        RETURN NEXT ('warning'::text,
                     format('product "%s" has %s SKUs, far above the advised %s',
                            id, jsonb_array_length(doc -> 'skus'), advised_skus),
                     'Split it by one attribute: its sales queue on one row, '
                     'and each rewrites the whole document.'::text);
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.check_stored_product IS
    'Internal: finds what is wrong with one row of a catalog';

CREATE FUNCTION sku_store.check_holds(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    overdue bigint;
BEGIN
    IF has_table_privilege(orders, 'SELECT') THEN
        EXECUTE format('SELECT count(*) FROM %s WHERE expires_at < statement_timestamp()',
                       orders) INTO overdue;
    END IF;
    RETURN QUERY
    SELECT 'warning', format('holds past their time: %s', overdue),
           format('SELECT sku_store.expire_holds(%L); -- and schedule this', catalog)
    WHERE overdue > 0;
END
$$;
COMMENT ON FUNCTION sku_store.check_holds IS 'Internal: finds holds that are past their time';

CREATE FUNCTION sku_store.check_catalog(catalog regclass) RETURNS SETOF sku_store.finding
    ROWS 10 LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.require_catalog(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_definition(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_rights(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_setup(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_indexes(catalog) ORDER BY 1, 2;
    RETURN QUERY SELECT * FROM sku_store.check_writes(catalog) ORDER BY 1, 2;
    RETURN QUERY EXECUTE format(
        'SELECT found.* FROM %s AS stored, sku_store.check_stored_product('
        '$1, stored.id, stored.doc, stored.search_keys, $2) AS found '
        'ORDER BY found.severity, stored.id LIMIT 1000', catalog)
    USING catalog, sku_store.catalog_key_fields(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_merges(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_holds(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_held_skus(catalog);
    RETURN QUERY SELECT * FROM sku_store.check_ledger(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.check_catalog IS
    'Lists what is wrong with a catalog, each with a hint that mends it; no rows if all is well';

-- Finding what grants, DDL and restores have left wrong around a catalog.

CREATE FUNCTION sku_store.check_rights(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    written_as_owner regclass[] := ARRAY(SELECT sku_store.companions(catalog)
                                         UNION ALL TABLE sku_store.own_relations);
BEGIN
    RETURN QUERY
    SELECT 'error', format('table %s differs from its catalog in %s', relation, aspect),
           format('ALTER TABLE %s %s;', relation, action)
    FROM sku_store.misalignments(catalog)
    UNION ALL
    SELECT 'error', format('%s lets role %s run code as the owner of %s',
                           object, stranger, relation), remedy
    FROM unnest(written_as_owner) AS relation, sku_store.borrowed_rights(relation)
    UNION ALL
    SELECT 'error', format('role %s can create in schema sku_store', role),
           format('REVOKE CREATE ON SCHEMA sku_store FROM %s;', role)
    FROM pg_namespace, aclexplode(nspacl), sku_store.grantee_name(grantee) AS role
    WHERE nspname = 'sku_store' AND privilege_type = 'CREATE' AND grantee <> nspowner
    UNION ALL
    -- From PostgreSQL 18, it fires at commit as the owner, but under the caller's path.
    SELECT 'warning', format('deferrable trigger %I on %s uses its caller''s search_path',
                             tgname, tgrelid::regclass),
           format('ALTER FUNCTION %s SET search_path = %s, pg_temp;', tgfoid::regprocedure,
                  relnamespace::regnamespace)
    FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid
    WHERE tgrelid = ANY (written_as_owner) AND tgdeferrable AND NOT tgisinternal
      AND NOT EXISTS (SELECT FROM unnest(proconfig) AS s WHERE s LIKE 'search\_path=%')
    UNION ALL
    SELECT 'warning', format('role %s has %s on %s', role, privileges, relation),
           format('REVOKE %s ON %s FROM %s;', privileges, relation, role)
    FROM (SELECT c.oid::regclass, sku_store.grantee_name(grantee),
                 string_agg(DISTINCT privilege_type, ', ')
          FROM pg_class c, aclexplode(relacl)
          WHERE grantee <> relowner AND CASE
              WHEN c.oid IN (TABLE sku_store.own_relations) THEN privilege_type <> 'SELECT'
              WHEN c.oid = ANY (written_as_owner) THEN privilege_type = 'TRIGGER'
              WHEN relispartition AND pg_partition_root(c.oid) = catalog THEN
                  NOT has_table_privilege(coalesce(pg_get_userbyid(nullif(grantee, 0)), 'public'),
                                          catalog, privilege_type) END
          GROUP BY 1, 2) AS excess (relation, role, privileges);
END
$$;
COMMENT ON FUNCTION sku_store.check_rights IS
    'Internal: finds ways around a catalog''s grants and policies, and to an owner''s rights';

CREATE FUNCTION sku_store.check_setup(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'error', format('table %s has other filter_fields, so searches miss products', child),
           'Detach it, give it the catalog''s with sku_store.alter_catalog(), and attach it again.'
    FROM sku_store.children_with_other_keys(catalog) AS child
    UNION ALL
    SELECT DISTINCT 'error', format('the replica identity of %s stops every sale', relation),
           format('ALTER TABLE %s REPLICA IDENTITY DEFAULT;', relation)
    FROM sku_store.table_tree(catalog) JOIN pg_class c ON c.oid = relation,
         pg_publication_tables JOIN pg_publication USING (pubname)
    WHERE current_setting('server_version_num')::int >= 180000
      AND relreplident = 'f' AND relkind = 'r' AND pubupdate AND 'search_keys' <> ALL (attnames)
      AND format('%I.%I', schemaname, tablename) IN (relation::text, catalog::text)
    UNION ALL
    SELECT 'error', format('trigger %I on %s does not always fire', tgname, tgrelid::regclass),
           format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I;', tgrelid::regclass, tgname)
    FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
    WHERE relnamespace = 'sku_store'::regnamespace AND tgname IN ('add_to_enum', 'changed')
      AND tgenabled <> 'A'
    UNION ALL
    SELECT 'error', format('attributes and values that are listed but not valid: %s', count(*)),
           'UPDATE sku_store.vocabulary_terms SET code = code;'
    FROM sku_store.vocabulary_terms WHERE NOT sku_store.term_exists(scope, code)
    HAVING count(*) > 0
$$;
COMMENT ON FUNCTION sku_store.check_setup IS
    'Internal: finds what inheritance, publications and restores have broken';
-- Finding why a catalog's products are written by SQL statements, which is slower.

CREATE FUNCTION sku_store.direct_write_obstacle(catalog regclass) RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'sku_direct_write_obstacle';
COMMENT ON FUNCTION sku_store.direct_write_obstacle IS
    'Internal: what in a catalog''s definition rules out direct writes, or NULL';

CREATE FUNCTION sku_store.check_writes(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'warning', format('%s take the slower SQL way: %s', sales, cause),
           '-- Results are the same. Remove the cause only if sales need more speed.'
    FROM (SELECT 'sales', sku_store.direct_write_obstacle(catalog)
          UNION ALL
          SELECT 'sales by roles under its policies', 'the catalog has row-level security'
          FROM pg_class WHERE oid = catalog AND relrowsecurity
          UNION ALL
          SELECT DISTINCT format('sales by %s', coalesce(quote_ident(rolname), 'PUBLIC')),
                 'its grants are on columns'
          FROM pg_attribute, aclexplode(attacl) LEFT JOIN pg_roles ON pg_roles.oid = grantee
          WHERE attrelid = catalog AND attname = 'doc'
            AND has_column_privilege(coalesce(rolname, 'public'), catalog, 'doc', 'UPDATE')
            AND NOT has_table_privilege(coalesce(rolname, 'public'), catalog, privilege_type)
         ) AS slow (sales, cause)
    WHERE cause IS NOT NULL
$$;
COMMENT ON FUNCTION sku_store.check_writes IS
    'Internal: finds what keeps sales from writing directly';
-- Finding stock that its holds or its ledger do not account for.
--
-- Under row-level security a product that is missing may only be hidden.

CREATE FUNCTION sku_store.check_held_skus(catalog regclass) RETURNS SETOF sku_store.finding
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    line record;
    stored jsonb;
BEGIN
    IF has_table_privilege(orders, 'SELECT') IS NOT TRUE THEN
        RETURN;
    END IF;
    -- Citus cannot join the two tables, so each product is read by itself.
    FOR line IN EXECUTE format($query$
        SELECT product_id, sku_id, min(order_id) AS order_id
        FROM (SELECT order_id, lines FROM %s WHERE expires_at IS NOT NULL OFFSET 0) AS holds,
             jsonb_to_recordset(lines)
                 AS line (product_id text, sku_id text, quantity bigint, returned bigint)
        WHERE quantity > returned GROUP BY 1, 2 ORDER BY 1, 2
    $query$, orders) LOOP
        EXECUTE format('SELECT doc FROM %s WHERE id = $1', catalog)
        INTO stored USING line.product_id;
        CONTINUE WHEN coalesce(
            stored -> 'skus' @> jsonb_build_array(jsonb_build_object('sku_id', line.sku_id)),
            row_security_active(catalog));
        RETURN NEXT ('warning'::text,
                     format('order "%s" holds SKU "%s" of product "%s", which is gone',
                            line.order_id, line.sku_id, line.product_id),
                     'Bring that sku_id back until the hold ends, or its units return '
                     'to no stock.'::text);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.check_held_skus IS
    'Internal: finds open holds on SKUs that were renamed or removed';

CREATE FUNCTION sku_store.check_ledger(catalog regclass) RETURNS SETOF sku_store.finding
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ledger regclass := sku_store.companion(catalog, 'ledger');
    mend text := format('SELECT sku_store.open_ledger(%L);', catalog);
BEGIN
    IF NOT (sku_store.catalog_options(catalog) -> 'ledger')::boolean THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT 'error', format('trigger %I of table %s is missing', name, relation), mend
    FROM sku_store.missing_ledger_triggers(catalog) ORDER BY 2;

    IF has_table_privilege(ledger, 'SELECT') AND NOT row_security_active(ledger) THEN
        RETURN QUERY
        SELECT 'error',
               format('SKU "%s" of product "%s" has a stock of %s, but its ledger sums to %s',
                      sku_id, product_id, coalesce(stock, 0), recorded), mend
        FROM sku_store.ledger_balances(catalog)
        WHERE recorded <> coalesce(stock, 0)
          AND (stock IS NOT NULL OR NOT row_security_active(catalog))
        ORDER BY product_id, sku_id LIMIT 1000;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.check_ledger IS
    'Internal: finds SKUs whose ledger does not sum to their stock';
-- Finding what has come back after a merge.

CREATE FUNCTION sku_store.check_merges(catalog regclass) RETURNS SETOF sku_store.finding
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    used record;
BEGIN
    IF NOT EXISTS (SELECT FROM sku_store.vocabulary_terms WHERE merged_into IS NOT NULL) THEN
        RETURN;
    END IF;
    FOR used IN EXECUTE format(
        $query$SELECT pair ->> 'key' AS attr, pair ->> 'value' AS code, count(*) AS skus
               FROM %s, jsonb_path_query(doc, '$.skus[*].attrs.keyvalue()', '{}', true) AS pair
               GROUP BY 1, 2 ORDER BY 1, 2$query$, catalog)
    LOOP
        RETURN QUERY
        SELECT 'warning', format('SKUs that filters miss, as their %s "%s" has been merged: %s',
                                 scope, code, used.skus),
               format('SELECT sku_store.merge_value(%L, %L, %L);', scope, code, merged_into)
        FROM sku_store.vocabulary_terms
        WHERE (scope, code) = (used.attr, used.code) AND merged_into IS NOT NULL;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.check_merges IS
    'Internal: finds merged codes that plain SQL has stored again';
-- A catalog's companions and partitions follow it through DDL.
--
-- They have row-level security, without policies, while it has.  Otherwise
-- GRANT ... ON ALL TABLES would show hidden products and their orders.

CREATE FUNCTION sku_store.misalignments(catalog regclass)
RETURNS TABLE (relation regclass, owner oid, aspect text, action text) ROWS 1
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT t.oid, t.relowner, aspect, action
    FROM pg_class parent, pg_class t, LATERAL (VALUES
        -- A partition with policies of its own keeps them in force.
        (1, 'row-level security',
         CASE WHEN parent.relrowsecurity THEN 'ENABLE' ELSE 'DISABLE' END
         || ' ROW LEVEL SECURITY',
         t.relrowsecurity <> parent.relrowsecurity
         AND (parent.relrowsecurity OR NOT t.relispartition
              OR NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t.oid))),
        (2, 'forced row-level security',
         CASE WHEN parent.relforcerowsecurity THEN 'FORCE' ELSE 'NO FORCE' END
         || ' ROW LEVEL SECURITY',
         t.relforcerowsecurity <> parent.relforcerowsecurity AND t.relispartition
         AND (parent.relforcerowsecurity
              OR NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t.oid))),
        (3, 'schema', 'SET SCHEMA ' || parent.relnamespace::regnamespace,
         t.relnamespace <> parent.relnamespace AND NOT t.relispartition),
        (4, 'owner', 'OWNER TO ' || parent.relowner::regrole, t.relowner <> parent.relowner)
    ) AS aspects (step, aspect, action, differs)
    WHERE parent.oid = catalog AND differs AND t.relkind IN ('r', 'p') AND t.oid IN (
        SELECT sku_store.companions(catalog)
        UNION ALL
        SELECT relation FROM sku_store.table_tree(catalog) WHERE parent.relkind = 'p')
    ORDER BY step, t.oid
$$;
COMMENT ON FUNCTION sku_store.misalignments IS
    'Internal: where companions and partitions differ from their catalog, and what mends that';

-- What the caller may not alter is left for check_catalog to report.
CREATE FUNCTION sku_store.align_companions(catalog regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    unlike record;
BEGIN
    FOR unlike IN
        SELECT * FROM sku_store.misalignments(catalog) WHERE pg_has_role(owner, 'USAGE')
    LOOP
        EXECUTE format('ALTER TABLE %s %s', unlike.relation, unlike.action);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.align_companions IS
    'Internal: gives companions and partitions their catalog''s owner and row security';

CREATE FUNCTION sku_store.follow_catalog() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    catalog regclass;
BEGIN
    -- This names nothing of ours, to which owners of other tables may have no right.
    -- It passes over changes of a partition, which would bring it back here.
    FOR catalog IN
        SELECT DISTINCT tgconstrrelid
        FROM pg_event_trigger_ddl_commands() JOIN pg_class c ON c.oid = objid
        JOIN pg_trigger ON tgconstrrelid = coalesce(pg_partition_root(objid), objid)
        JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE classid = 'pg_class'::regclass AND proname = 'companion_link'
          AND (NOT relispartition OR relkind = 'p' OR command_tag = 'CREATE TABLE')
    LOOP
        -- A Citus worker gets these changes from its coordinator.
        PERFORM sku_store.align_companions(catalog) WHERE NOT sku_store.is_citus_worker();
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.follow_catalog IS
    'Internal: aligns companions and partitions after DDL on a catalog';

CREATE EVENT TRIGGER sku_store_follow_catalog ON ddl_command_end
WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION sku_store.follow_catalog();
COMMENT ON EVENT TRIGGER sku_store_follow_catalog IS
    'Internal: companion tables follow their catalog''s owner, schema and row security';

CREATE EVENT TRIGGER sku_store_follow_new_partition ON ddl_command_end
WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION sku_store.follow_catalog();
COMMENT ON EVENT TRIGGER sku_store_follow_new_partition IS
    'Internal: a new partition gets its catalog''s owner and row security';

CREATE FUNCTION sku_store.guard_children() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    parent regclass;
    child regclass;
BEGIN
    -- As for function bodies, a restore turns the check off, so that any dump loads.
    IF NOT current_setting('check_function_bodies')::boolean THEN
        RETURN;
    END IF;
    -- Only what this transaction did counts, so that an old difference can be undone.
    FOR parent IN
        SELECT DISTINCT inhparent
        FROM pg_event_trigger_ddl_commands() JOIN pg_inherits i ON objid IN (inhparent, inhrelid)
        JOIN pg_attribute a ON attrelid IN (inhparent, inhrelid) AND attname = 'search_keys'
        JOIN pg_type ON (pg_type.oid, typname) = (atttypid, 'search_keys')
        LEFT JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum)
        WHERE classid = 'pg_class'::regclass
          AND least(age(i.xmin), age(coalesce(d.xmin, a.xmin))) <= 0
    LOOP
        child := min(c) FROM sku_store.children_with_other_keys(parent) c;
        IF child IS NOT NULL THEN
            RAISE invalid_table_definition USING
                MESSAGE = format('table %s must have the filter_fields of its parent %s',
                                 child, parent),
                DETAIL = 'Searches of the parent would miss its products.',
                HINT = 'Detach it, give both the same with sku_store.alter_catalog(), '
                       'and attach it again.';
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.guard_children IS
    'Internal: refuses a partition or heir whose filter fields differ from its catalog''s';

CREATE EVENT TRIGGER sku_store_guard_children ON ddl_command_end
WHEN TAG IN ('ALTER TABLE', 'CREATE TABLE') EXECUTE FUNCTION sku_store.guard_children();
ALTER EVENT TRIGGER sku_store_guard_children ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER sku_store_guard_children IS
    'Keeps the filter fields the same throughout a catalog';

-- ENABLE TRIGGER ALL, as in pg_restore --disable-triggers, forgets ALWAYS.
CREATE FUNCTION sku_store.keep_firing_always() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    SELECT format('ALTER TABLE %s %s', tgrelid::regclass,
                  string_agg(format('ENABLE ALWAYS TRIGGER %I', tgname), ', ')) INTO command
    FROM pg_trigger
    WHERE tgenabled = 'O' AND tgname IN ('add_to_enum', 'changed') AND tgrelid IN (
        SELECT objid FROM pg_event_trigger_ddl_commands()
        WHERE classid = 'pg_class'::regclass AND schema_name = 'sku_store')
    GROUP BY tgrelid;
    IF FOUND THEN
        EXECUTE command;
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.keep_firing_always IS
    'Internal: makes the vocabulary''s triggers fire always, once they are enabled again';

CREATE EVENT TRIGGER sku_store_keep_firing_always ON ddl_command_end
WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION sku_store.keep_firing_always();
COMMENT ON EVENT TRIGGER sku_store_keep_firing_always IS
    'Internal: keeps the vocabulary''s triggers firing on a logical subscriber';
-- Guards against DDL that would make stored documents invalid, or drop them.

CREATE VIEW sku_store.document_columns AS
WITH RECURSIVE containers (container, member) AS (
    SELECT oid, typelem FROM pg_catalog.pg_type WHERE typelem <> 0
    UNION ALL
    SELECT oid, typbasetype FROM pg_catalog.pg_type WHERE typbasetype <> 0
    UNION ALL
    SELECT c.reltype, a.atttypid
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
    WHERE c.reltype <> 0 AND a.attnum > 0
), document_types (oid) AS (
    VALUES ('sku_store.attrs'::regtype::oid), ('sku_store.sku'::regtype::oid),
           ('sku_store.product'::regtype::oid)
    UNION
    SELECT c.container FROM containers c JOIN document_types d ON d.oid = c.member
)
SELECT c.oid::regclass AS relation, a.attname AS column_name
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
WHERE c.relkind IN ('r', 'p', 'm') AND NOT c.relispartition
  AND a.atttypid IN (SELECT oid FROM document_types);
COMMENT ON VIEW sku_store.document_columns IS
    'Every stored column of type attrs, sku or product, or of a type built on one';
GRANT SELECT ON sku_store.document_columns TO PUBLIC;

CREATE FUNCTION sku_store.refuse_drop_in_use(what text) RETURNS void
    LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    used record;
BEGIN
    SELECT * INTO used FROM sku_store.document_columns ORDER BY relation, column_name;
    IF FOUND THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = format('cannot drop %s while tables hold sku_store documents', what),
            DETAIL = format('Column %I of table %s holds them.',
                            used.column_name, used.relation),
            HINT = 'First drop the columns that sku_store.document_columns lists, '
                   'or change their type to jsonb.';
    END IF;
END
$$;
COMMENT ON FUNCTION sku_store.refuse_drop_in_use IS
    'Internal: raises an error if any table can hold documents';

CREATE FUNCTION sku_store.refuse_drop_owned(owner oid) RETURNS void LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku_store.refuse_drop_in_use('extension sku_store')
    FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace
    WHERE e.extname = 'sku_store' AND owner IN (e.extowner, n.nspowner);
END;
COMMENT ON FUNCTION sku_store.refuse_drop_owned IS
    'Internal: the same, if dropping what this role owns would drop the extension';

CREATE FUNCTION sku_store.guard_command() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'sku_guard_command';
COMMENT ON FUNCTION sku_store.guard_command IS
    'Internal: refuses to rename the vocabulary, or to drop the extension under documents';

CREATE FUNCTION sku_store.guard_dropped_enums() RETURNS event_trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    attr text;
BEGIN
    FOR attr IN
        SELECT substr(object_name, length('enum_') + 1)
        FROM pg_event_trigger_dropped_objects()
        WHERE object_type = 'type' AND schema_name = 'sku_store'
          AND object_name LIKE 'enum\_%'
    LOOP
        PERFORM sku_store.refuse_drop_in_use(format('attribute "%s"', attr));
        DELETE FROM sku_store.vocabulary_terms
        WHERE scope = attr OR (scope, code) = ('', attr);
        DELETE FROM sku_store.vocabulary_spellings
        WHERE scope = attr OR (scope, code) = ('', attr);
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.guard_dropped_enums IS
    'Internal: refuses to drop an attribute under documents, or else forgets its labels';
REVOKE ALL ON FUNCTION sku_store.guard_dropped_enums FROM PUBLIC;

CREATE EVENT TRIGGER sku_store_guard_command ON ddl_command_start
    WHEN TAG IN ('ALTER DOMAIN', 'ALTER FOREIGN TABLE', 'ALTER INDEX', 'ALTER MATERIALIZED VIEW',
                 'ALTER SCHEMA', 'ALTER TABLE', 'ALTER TYPE', 'ALTER VIEW',
                 'DROP EXTENSION', 'DROP INDEX', 'DROP OWNED', 'DROP SCHEMA')
    EXECUTE FUNCTION sku_store.guard_command();
ALTER EVENT TRIGGER sku_store_guard_command ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER sku_store_guard_command IS
    'Keeps the vocabulary and the extension in place under stored documents';

CREATE EVENT TRIGGER sku_store_guard_dropped_enums ON sql_drop
    WHEN TAG IN ('DROP OWNED', 'DROP TYPE')
    EXECUTE FUNCTION sku_store.guard_dropped_enums();
ALTER EVENT TRIGGER sku_store_guard_dropped_enums ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER sku_store_guard_dropped_enums IS
    'Keeps attributes in place under stored documents';

-- This comes last, to cover every table and view.  Even a view matters: one of a
-- system catalog would pass writes on with a superuser's rights.
SELECT sku_store.leave_only_select(relation) FROM sku_store.own_relations;
