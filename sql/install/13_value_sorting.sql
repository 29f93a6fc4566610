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

-- "6m" and "2t" are read as metres and tonnes.  As ages they still sort right: 6m 12m 2t.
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
