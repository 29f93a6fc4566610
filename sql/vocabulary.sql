\i test/fixtures/reset.sql
SET search_path = sku_store;

-- Names and codes are folded, and values keep the order in which they came.
SELECT define_attr('Color', '{red,BLACK,藏青色}', 'Colour', '{颜色}');
SELECT define_attr('size', '{s,m,xl,7.5}');
SELECT define_value('颜色', 'navy-blue', 'Navy Blue', '{navy,海军蓝}');
SELECT define_value('size', 'l', before => 'XL');
SELECT define_value('size', '7.5', before => 's');
SELECT retire_value('colour', 'Red');
SELECT * FROM attr_options;

-- Defining again changes nothing, and so takes neither a lock nor a transaction id.
BEGIN;
SELECT define_attr('color', '{black,red}', 'Colour', '{颜色}'),
       define_attr('color', NULL, NULL, NULL),
       define_value('color', 'navy-blue', NULL, '{NAVY}'),
       define_value('size', 'l', before => 'xl'),
       define_value('size', 'l', before => 'l'),
       retire_value('color', 'red');
SELECT pg_current_xact_id_if_assigned() AS xid, count(*) AS locks FROM pg_locks
WHERE relation = 'vocabulary_terms'::regclass AND mode <> 'AccessShareLock';
COMMIT;

-- define_value brings a value back, and relabels it.
SELECT define_value('color', 'red', 'Rot');
SELECT code, label, sort_order, retired FROM attr_options WHERE code = 'red';

-- Case, width, outer spaces and normal form need no alias.
SELECT define_attr('finish', '{café,weiß,μαύρος,ЧЁРНЫЙ,हरा,256gb}');
SELECT spelling, resolve_term('finish', spelling)
FROM unnest(ARRAY['CAFÉ', 'WEIẞ', 'ΜΑΎΡΟΣ', 'Чёрный', '２５６ＧＢ']) AS spelling;
SELECT resolve_term('finish', U&'cafe\0301') AS decomposed,
       resolve_term('finish', U&'\3000\00A0 256gb\0009\FEFF') AS padded;

-- Folding is idempotent on every character, or a folded code could be refused.
SELECT count(*) AS unstable FROM generate_series(1, 125300) AS c
WHERE CASE WHEN c NOT BETWEEN 55296 AND 57343
           THEN fold_spelling(fold_spelling(chr(c))) <> fold_spelling(chr(c)) END;

-- A code wins over a label, and a label counts only while one value has it.
SELECT resolve_term('color', 'NAVY BLUE') AS label, resolve_term('color', '海军蓝') AS alias;
SELECT define_value('color', 'jet', 'Black'), define_value('color', 'marine', 'Navy blue');
SELECT resolve_term('color', 'Black');
SELECT resolve_term('color', 'Navy Blue');

-- A spelling has one meaning.
SELECT define_value('color', 'blue', aliases => '{Navy}');
SELECT define_value('color', 'blue', aliases => '{black}');
SELECT define_value('color', 'blue', aliases => '{rot}');
SELECT define_value('color', 'navy');
SELECT define_attr('tint', aliases => '{颜色}');
SELECT count(*) AS left_behind FROM attr_options WHERE code = 'blue' OR attr = 'tint';

-- A rolled-back definition is forgotten.
BEGIN;
SAVEPOINT before_teal;
SELECT define_value('color', 'teal', aliases => '{petrol}');
SELECT resolve_term('color', 'Petrol');
ROLLBACK TO before_teal;
SELECT resolve_term('color', 'Petrol');
ROLLBACK;

-- Parallel workers see what the leader has defined and not yet committed.
BEGIN;
SELECT define_value('color', 'teal', aliases => '{petrol}');
CREATE TABLE public.inputs AS SELECT 'PETROL' AS spelling FROM generate_series(1, 1000);
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL parallel_leader_participation = off;
PREPARE teal AS
    SELECT count(*) FROM public.inputs WHERE resolve_term('color', spelling) = 'teal';
EXPLAIN (COSTS OFF) EXECUTE teal;
EXECUTE teal;
ROLLBACK;

-- Hints give the nearest spelling, or the choice.
SELECT define_value('colr', 'red');
SELECT define_value('weight', 'heavy');
SELECT retire_value('color', 'blak');
SELECT define_value('size', 'xs', before => 'q');
SELECT define_attr('length', ARRAY(SELECT generate_series(1, 20)::text)), define_attr('fit');
SELECT retire_value('length', 'long');
SELECT retire_value('fit', 'slim');

-- Malformed definitions.
SELECT define_attr('尺码');
SELECT define_value('color', 'navy blue');
\set VERBOSITY sqlstate
SELECT define_attr('');
SELECT define_attr('1st');
SELECT define_attr(repeat('a', 49));
SELECT define_value('color', '');
SELECT define_value('color', '-a');
SELECT define_value('color', 'a.');
SELECT define_value('color', 'a--b');
SELECT define_value('color', 'a+');
SELECT define_value('color', repeat('色', 21) || 'a');
SELECT define_value('color', 'blue', aliases => '{" "}');
SELECT define_value('color', 'blue', aliases => '{NULL}');
SELECT define_attr(NULL);
SELECT define_attr('color', '{NULL}');
SELECT define_value(NULL, 'blue');
SELECT define_value('color', NULL);
SELECT retire_value(NULL, 'red');
SELECT retire_value('color', NULL);

-- Limits: just past, then just within.
SELECT define_value('color', 'blue', repeat('x', 1001));
SELECT define_value('color', 'blue', aliases => ARRAY[repeat('x', 1001)]);
SELECT define_value('color', 'blue', aliases => array_fill('x'::text, '{1001}'));
SELECT define_attr('color', array_fill('x'::text, '{10001}'));
SELECT define_attr(repeat('a', 48), ARRAY[repeat('色', 21)], repeat('x', 1000));
BEGIN;
INSERT INTO vocabulary_terms (scope, code, position)
SELECT '', 'a' || n, n FROM generate_series(7, 1000) AS n;
SELECT define_attr('color', label => 'Still editable');
SELECT define_attr('one_more');
ROLLBACK;
\set VERBOSITY default

-- The grant is all that a role needs, and without it nothing can be changed.
CREATE ROLE regress_merchandiser;
SET ROLE regress_merchandiser;
SELECT define_attr('material');
SELECT store_term('', 'material');
DELETE FROM vocabulary_terms;
RESET ROLE;
GRANT EXECUTE ON FUNCTION define_attr TO regress_merchandiser;
SET ROLE regress_merchandiser;
SELECT define_attr('material', '{wool}');
SELECT code FROM attr_options WHERE attr = 'material';
RESET ROLE;
DROP OWNED BY regress_merchandiser;
DROP ROLE regress_merchandiser;

-- A new install adopts the names and codes that the last one left.
DROP EXTENSION sku_store;
CREATE EXTENSION sku_store;
SELECT resolve_term('color', 'BLACK');
SELECT define_value('size', 'xxl'), retire_value('size', 'm');
SELECT code, sort_order, retired FROM attr_options WHERE attr = 'size';
