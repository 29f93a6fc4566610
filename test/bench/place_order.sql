-- An all-or-nothing order for the hand-written peers, in one round trip.

CREATE TABLE orders (id text COLLATE "C" PRIMARY KEY, lines text[] NOT NULL);

-- "lines" alternates products, in id order, and SKUs.
CREATE FUNCTION place_order(order_id text, VARIADIC lines text[]) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO orders VALUES (order_id, lines) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN 'replayed';
    END IF;
    FOR i IN 1 .. cardinality(lines) BY 2 LOOP
        IF decrement(lines[i], lines[i + 1]) IS NULL THEN
            RAISE EXCEPTION 'SKU % is sold out', lines[i + 1];
        END IF;
    END LOOP;
    RETURN 'ok';
END
$$;
