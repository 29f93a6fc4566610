-- The "tables" peer: products and SKUs, with covering B-trees and none on stock.
-- Reads JSON Lines from standard input.

SET temp_buffers = '256MB';
CREATE TEMPORARY TABLE input (doc jsonb);
ALTER TABLE input ALTER doc SET STORAGE EXTERNAL;
\copy input FROM pstdin WITH (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')

CREATE TABLE products AS
SELECT _id COLLATE "C" AS id, created_at, name, brand, category, weight, shipping_days,
       images, description, to_tsvector('simple', name || ' ' || brand) AS words
FROM input, jsonb_to_record(doc) AS product (
    _id text, created_at timestamptz, name text, brand text, category text,
    weight numeric, shipping_days int, images text[], description text);

CREATE TABLE skus WITH (fillfactor = 90) AS
SELECT product_id COLLATE "C", sku_id COLLATE "C", attrs ->> 'color' AS color,
       attrs ->> 'size' AS size, attrs ->> 'capacity' AS capacity,
       attrs ->> 'edition' AS edition, price, stock, 0 AS promised, status
FROM input, jsonb_to_record(doc) AS product (_id text, skus jsonb),
     LATERAL (VALUES (_id)) AS id (product_id),
     jsonb_to_recordset(skus) AS sku (
         sku_id text, attrs jsonb, price numeric, stock int, status text);

ALTER TABLE products ADD PRIMARY KEY (id);
ALTER TABLE skus ADD PRIMARY KEY (product_id, sku_id), ADD CHECK (stock >= 0);
CREATE INDEX ON products (category, id) INCLUDE (brand);
CREATE INDEX ON products (category, created_at);
CREATE INDEX ON products USING gin (words);
CREATE INDEX ON skus (sku_id);
CREATE INDEX ON skus (product_id) INCLUDE (color, size, capacity, status, price);
CREATE INDEX ON skus (color, size, status, price, product_id) INCLUDE (capacity);
CREATE INDEX ON skus (price) INCLUDE (product_id);

CREATE VIEW documents AS
SELECT id, json_build_object(
    '_id', id, 'name', name, 'brand', brand, 'category', category, 'weight', weight,
    'shipping_days', shipping_days, 'description', description,
    'created_at', created_at, 'images', images,
    'skus', array_to_json(ARRAY(
        SELECT sku
        FROM (SELECT sku_id, color, size, capacity, edition, price, stock, status
              FROM skus WHERE product_id = id) AS sku))) AS doc
FROM products;

CREATE FUNCTION decrement(text, text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE skus
    SET stock = stock - 1,
        status = CASE stock WHEN 1 THEN 'out_of_stock' ELSE status END
    WHERE product_id = $1 AND sku_id = $2 AND status = 'in_stock';
    RETURN CASE WHEN FOUND THEN 'ok' END;
END
$$;

CREATE FUNCTION promise(text, text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE skus
    SET stock = stock - 1, promised = promised + 1,
        status = CASE stock WHEN 1 THEN 'out_of_stock' ELSE status END
    WHERE product_id = $1 AND sku_id = $2 AND status = 'in_stock';
    RETURN CASE WHEN FOUND THEN 'ok' END;
END
$$;

CREATE FUNCTION ship(text, text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE skus SET promised = promised - 1 WHERE product_id = $1 AND sku_id = $2;
END
$$;

\ir orders.sql
