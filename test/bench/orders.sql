-- The hand-written peers' orders.  Each step is all or nothing, in one round trip.

CREATE TABLE orders (
    id text COLLATE "C" PRIMARY KEY,
    lines text[] NOT NULL,
    state text,
    expires_at timestamptz
);
CREATE INDEX ON orders (expires_at) WHERE state = 'held';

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

-- A SKU's units are "promised" from here until they ship, so that a count can allow for them.
CREATE FUNCTION hold_order(order_id text, VARIADIC lines text[]) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO orders VALUES (order_id, lines, 'held', now() + interval '15 minutes')
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN 'replayed';
    END IF;
    FOR i IN 1 .. cardinality(lines) BY 2 LOOP
        IF promise(lines[i], lines[i + 1]) IS NULL THEN
            RAISE EXCEPTION 'SKU % is sold out', lines[i + 1];
        END IF;
    END LOOP;
    RETURN 'ok';
END
$$;

CREATE FUNCTION ship_order(order_id text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    shipped text[];
BEGIN
    UPDATE orders SET state = 'shipped' WHERE id = order_id AND state = 'confirmed'
    RETURNING lines INTO shipped;
    IF NOT FOUND THEN
        RETURN 'conflict';
    END IF;
    FOR i IN 1 .. cardinality(shipped) BY 2 LOOP
        PERFORM ship(shipped[i], shipped[i + 1]);
    END LOOP;
    RETURN 'ok';
END
$$;
