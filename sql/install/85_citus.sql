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
                  HINT = 'Turn it off with sku_store.configure_catalog().';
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

