-- The "jsonb" peer: one document column, with a jsonb_path_ops index and two for pages.
-- Reads JSON Lines from standard input.

SELECT CASE WHEN 'lz4' = ANY (enumvals) THEN 'lz4' ELSE 'default' END AS compression
FROM pg_settings WHERE name = 'default_toast_compression' \gset

CREATE TABLE products (
    id text COLLATE "C" GENERATED ALWAYS AS (doc ->> '_id') STORED,
    doc jsonb COMPRESSION :compression NOT NULL
);
\copy products (doc) FROM pstdin WITH (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')
ALTER TABLE products ADD PRIMARY KEY (id);
CREATE INDEX ON products USING gin (doc jsonb_path_ops);
CREATE INDEX ON products ((doc ->> 'category'), (doc ->> 'created_at'));
CREATE INDEX ON products
    USING gin (to_tsvector('simple', (doc ->> 'name') || ' ' || (doc ->> 'brand')));

-- The subquery reads only the row being updated, so it is run again after a lock wait.
CREATE FUNCTION decrement(product_id text, sku_id text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE products
    SET doc = (
        SELECT jsonb_set(doc, ARRAY['skus', (n - 1)::text], sku || jsonb_build_object(
            'stock', (sku -> 'stock')::int - 1,
            'status', CASE sku -> 'stock' WHEN '1' THEN 'out_of_stock' ELSE 'in_stock' END))
        FROM jsonb_array_elements(doc -> 'skus') WITH ORDINALITY AS skus (sku, n)
        WHERE sku ->> 'sku_id' = sku_id)
    WHERE id = product_id
      AND doc -> 'skus' @> jsonb_build_array(
          jsonb_build_object('sku_id', sku_id, 'status', 'in_stock'));
    RETURN CASE WHEN FOUND THEN 'ok' END;
END
$$;

CREATE FUNCTION promise(product_id text, sku_id text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE products
    SET doc = (
        SELECT jsonb_set(doc, ARRAY['skus', (n - 1)::text], sku || jsonb_build_object(
            'stock', (sku -> 'stock')::int - 1,
            'promised', coalesce((sku -> 'promised')::int, 0) + 1,
            'status', CASE sku -> 'stock' WHEN '1' THEN 'out_of_stock' ELSE 'in_stock' END))
        FROM jsonb_array_elements(doc -> 'skus') WITH ORDINALITY AS skus (sku, n)
        WHERE sku ->> 'sku_id' = sku_id)
    WHERE id = product_id
      AND doc -> 'skus' @> jsonb_build_array(
          jsonb_build_object('sku_id', sku_id, 'status', 'in_stock'));
    RETURN CASE WHEN FOUND THEN 'ok' END;
END
$$;

CREATE FUNCTION ship(product_id text, sku_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE products
    SET doc = (
        SELECT jsonb_set(doc, ARRAY['skus', (n - 1)::text, 'promised'],
                         to_jsonb((sku -> 'promised')::int - 1))
        FROM jsonb_array_elements(doc -> 'skus') WITH ORDINALITY AS skus (sku, n)
        WHERE sku ->> 'sku_id' = sku_id)
    WHERE id = product_id;
END
$$;

CREATE FUNCTION apply_counts(counts jsonb) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    product_id text;
    code text;
    counted int;
BEGIN
    -- Look-ups come before any write, which would lengthen the index's pending list.
    PERFORM gin_clean_pending_list('products_doc_idx');
    FOR product_id, code, counted IN
        SELECT id, sku_id, on_hand
        FROM jsonb_to_recordset(counts) AS count (sku_id text, on_hand int)
        JOIN products ON doc @> jsonb_build_object(
            'skus', jsonb_build_array(jsonb_build_object('sku_id', sku_id)))
        ORDER BY id
    LOOP
        UPDATE products
        SET doc = (
            SELECT jsonb_set(doc, ARRAY['skus', (n - 1)::text], sku || jsonb_build_object(
                'stock', counted,
                'status', CASE WHEN sku ->> 'status' = 'off_shelf' THEN 'off_shelf'
                               WHEN counted = 0 THEN 'out_of_stock' ELSE 'in_stock' END))
            FROM jsonb_array_elements(doc -> 'skus') WITH ORDINALITY AS skus (sku, n)
            WHERE sku ->> 'sku_id' = code)
        WHERE id = product_id;
    END LOOP;
END
$$;

\ir orders.sql
