-- Suggesting merges.  Similar values meet on a key, so the work is not quadratic.

-- A value is similar to each other one that "has" a key which it "seeks".
CREATE FUNCTION sku_store.similarity_keys(code text, labels text[])
    RETURNS TABLE (rank int, why text, has text, seeks text)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    WITH word AS MATERIALIZED (
        SELECT sku_store.letter_size(code) AS size,
               regexp_replace(sku_store.unaccented(code), '-(slash|and)-', '-', 'g') AS words
    ), letters AS (
        -- Sizes and short words get no keys for typos: "xl" is not a slip for "xs".
        SELECT left(words, i - 1) AS head, substr(words, i, 1) AS letter,
               substr(words, i + 1) AS tail
        FROM word, generate_series(1, length(words)) AS i
        WHERE size IS NULL AND substr(words, i - 3, 7) ~ '[a-z]{4}'
    )
    SELECT rank, why, key, key FROM word, sku_store.code_quantity(code), LATERAL (VALUES
        -- A mark between two digits is kept: "7.5" is not "75".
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
