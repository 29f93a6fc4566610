-- The "jsonb" peer: one document column with a jsonb_path_ops index.
-- Reads JSON Lines from standard input.

CREATE TABLE products (
    id text COLLATE "C" GENERATED ALWAYS AS (doc ->> '_id') STORED,
    doc jsonb NOT NULL
);
\copy products (doc) FROM pstdin WITH (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')
ALTER TABLE products ADD PRIMARY KEY (id);
CREATE INDEX ON products USING gin (doc jsonb_path_ops);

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

\ir place_order.sql
