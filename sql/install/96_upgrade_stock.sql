-- A step of upgrade_catalog: the SKUs that records name get identities, and learn of their holds.

CREATE FUNCTION sku_store.hash_product_id(product_id text) RETURNS bytea
AS 'MODULE_PATHNAME', 'sku_hash_product_id' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.hash_product_id IS
    'Internal: the part of an identity that ties it to a product''s id';

-- As src/document/state.c lays one out.  With one salt, products and records agree without a join.
CREATE FUNCTION sku_store.salted_identity(salt bytea, product_id text, sku_id text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT encode(substr(sha256(salt || id), 1, 6) || sku_store.hash_product_id(product_id)
                  || substr(sha256(sha256(salt || id) || code), 1, 6), 'base64')
    FROM convert_to(product_id, getdatabaseencoding()) AS id,
         convert_to(sku_id, getdatabaseencoding()) AS code
$$;
COMMENT ON FUNCTION sku_store.salted_identity IS 'Internal: the identity of an upgraded SKU';

CREATE FUNCTION sku_store.upgraded_lines(lines jsonb, is_hold boolean, salt bytea) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_agg(line || jsonb_build_object('identity', sku_store.salted_identity(
               salt, line ->> 'product_id', line ->> 'sku_id')) ORDER BY n)
    FROM jsonb_array_elements(CASE WHEN is_hold THEN sku_store.unshipped_lines(lines, true)
                                   ELSE lines END) WITH ORDINALITY AS l (line, n)
$$;
COMMENT ON FUNCTION sku_store.upgraded_lines IS 'Internal: a record''s lines in format 2';

-- "held" has the held units by code, of each SKU that a record names.
CREATE FUNCTION sku_store.upgraded_skus(doc jsonb, held jsonb, salt bytea) RETURNS jsonb
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_set(doc, '{skus}', jsonb_agg(CASE WHEN NOT held ? code THEN sku ELSE
        sku || jsonb_build_object('_sku_store', jsonb_strip_nulls(jsonb_build_object(
            'id', sku_store.salted_identity(salt, doc ->> '_id', code),
            'moves', 1, 'held', nullif(held -> code, '0'),
            'shortfall', CASE WHEN sku -> 'stock' = '0' THEN sku #> '{_sku_store,shortfall}' END)))
        END ORDER BY n))
    FROM jsonb_array_elements(doc -> 'skus') WITH ORDINALITY AS s (sku, n),
         jsonb_extract_path_text(sku, 'sku_id') AS code
$$;
COMMENT ON FUNCTION sku_store.upgraded_skus IS 'Internal: a product in format 2';

CREATE FUNCTION sku_store.upgrade_stock(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    requests regclass := sku_store.companion(catalog, 'requests');
    ledger regclass := sku_store.companion(catalog, 'ledger');
    salt bytea := uuid_send(gen_random_uuid());
    records text[];
    living text[];
    id text;
    held jsonb;
BEGIN
    PERFORM sku_store.store_settings(catalog, '{"shipping": "at_sale"}')
    WHERE sku_store.catalog_settings(catalog) ->> 'shipping' IS NULL;
    IF orders IS NOT NULL THEN
        EXECUTE format('UPDATE %s SET lines = sku_store.upgraded_lines(lines, state = ''held'', $1)',
                       orders) USING salt;
        records := records || format('(SELECT lines FROM %s OFFSET 0)', orders);
    END IF;
    IF requests IS NOT NULL THEN
        EXECUTE format('UPDATE %s SET lines = sku_store.upgraded_lines(lines, false, $1)', requests)
        USING salt;
        records := records || format('(SELECT lines FROM %s OFFSET 0)', requests);
    END IF;

    FOR id, held IN EXECUTE format($query$
        SELECT product_id, jsonb_object_agg(sku_id, held)
        FROM (SELECT product_id, sku_id, coalesce(sum(promised), 0) AS held
              FROM (%s) AS records,
                   jsonb_to_recordset(lines) AS line (product_id text, sku_id text, promised bigint)
              GROUP BY 1, 2) AS skus
        GROUP BY 1
    $query$, coalesce(array_to_string(records, ' UNION ALL '), 'SELECT NULL::jsonb AS lines')) LOOP
        EXECUTE format('UPDATE %s SET doc = sku_store.upgraded_skus(doc, $2, $3) WHERE id = $1',
                       catalog) USING id, held, salt;
    END LOOP;

    IF ledger IS NOT NULL THEN
        EXECUTE format('ALTER TABLE %s ADD IF NOT EXISTS lineage text COLLATE "C",'
                       ' ADD IF NOT EXISTS location text', ledger);
        EXECUTE format('SELECT ARRAY(SELECT id FROM %s)', catalog) INTO living;
        PERFORM sku_store.note_deletions(catalog, living);
    END IF;
    PERFORM sku_store.run_commands(array_agg(command))
    FROM sku_store.missing_promise_guards(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.upgrade_stock IS
    'Internal: ties a catalog''s orders to its SKUs, and keeps its way of shipping';

-- The data of an old dump bears no mark of its format, and may be loaded into a new catalog.
CREATE FUNCTION sku_store.has_old_orders(catalog regclass) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    orders regclass := sku_store.companion(catalog, 'orders');
    has_any boolean := false;
BEGIN
    IF has_table_privilege(orders, 'SELECT') AND NOT row_security_active(orders) THEN
        EXECUTE format('SELECT EXISTS (SELECT 1 FROM %s WHERE lines <> ''[]'''
                       ' AND NOT lines @? ''$[*].identity'')', orders) INTO has_any;
    END IF;
    RETURN has_any;
END
$$;
COMMENT ON FUNCTION sku_store.has_old_orders IS
    'Internal: whether the caller sees an order that version 1.0 or 1.1 stored';

CREATE FUNCTION sku_store.upgrade_restored_data(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
BEGIN
    IF EXISTS (SELECT FROM sku_store.stored_units(catalog)) THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = format('catalog %s mixes orders of an earlier version with new stock changes',
                             catalog),
            HINT = 'Restore the dump whole, with its schema, and upgrade that. '
                   'On a subscriber, upgrade the publisher.';
    END IF;
    PERFORM sku_store.upgrade_to_format_2(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.upgrade_restored_data IS
    'Internal: upgrades an old dump''s data in a new catalog, while no stock has moved';
