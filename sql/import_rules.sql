\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
CREATE FUNCTION sheet_of(attr text, VARIADIC spellings text[]) RETURNS text LANGUAGE sql AS $$
    SELECT E'id\tsku\tprice\tstock\tattrs.' || attr
           || string_agg(format(E'\np%s\ts\t1\t1\t%s', n, spelling), '' ORDER BY n)
    FROM unnest(spellings) WITH ORDINALITY AS s (spelling, n)
$$;

-- One meaning is one value; different meanings never merge.
SELECT fresh(sheet_of('Colour', '700C', '700c', 'Navy Blue', 'navy-blue', 'NAVY  BLUE', '26', '26"', '26''',
    'S/M', 'S / M', 'S', 'S-M', 'A+', 'A', 'A-', '1/2', '1.2', '1,2', '-5', '5', '.5', '藏青色', '藏蓝色',
    'Đen', 'Den', 'Men''s', 'L.A.M.B.', '★', '()', repeat('long ', 20) || 'a', repeat('long ', 20) || 'b'));
SELECT attr, attr_label, code, left(label, 20) FROM sku_store.attr_options;

-- A code does not depend on what came before.
BEGIN;
SELECT fresh(sheet_of('Grade', 'A+', 'A'));
SELECT code, label FROM sku_store.attr_options WHERE attr = 'grade';
ROLLBACK;
SELECT fresh(sheet_of('Grade', 'A', 'A+'));
SELECT code, label FROM sku_store.attr_options WHERE attr = 'grade';

-- Attribute names.
SELECT fresh(sheet_of(name, 'x')) FROM unnest('{颜色,尺码,容量,Bảo hành,Größe (EU),3D Finish}'::text[]) name;
SELECT attr, attr_label FROM sku_store.attr_options WHERE code = 'x';
SELECT fresh(sheet_of('材质', '棉'));
SELECT sku_store.define_attr('material', label => '材质', aliases => ARRAY['材质']);
SELECT fresh(sheet_of('材质', '棉'));

-- Values that exist keep their labels, and retired ones stay retired.
SELECT sku_store.define_value('material', 'raw-silk', 'Silk (raw)');
SELECT fresh(sheet_of('material', 'Raw Silk'));
SELECT sku_store.retire_value('material', 'raw-silk');
SELECT report(sku_store.import('products', sheet_of('material', 'Raw Silk'), '{"learn": true}'));
SELECT fresh(sheet_of('material', 'Raw Silk', 'raw_silk'), '{"on_error": "skip"}');
SELECT code, label, retired FROM sku_store.attr_options WHERE attr = 'material';

-- Many faults are reported together, and nothing is stored.
SELECT sku_store.alter_catalog('products', max_skus => 2);
SELECT $$id,sku,attrs.tone,price,stock
good,g,Ochre,1,1
twins,t1,Navy,1,1
twins,t2,NAVY,1,1
costly,c1,Gold,-1,1
costly,c2,Pearl,1e20,1
many,m1,One,1,1
many,m2,Two,1,1
many,m3,Three,1,1
wordy,w,Umber,cheap,1
$$ AS faulty \gset
CREATE VIEW stored AS
SELECT ARRAY(SELECT id FROM products ORDER BY id) AS ids,
       ARRAY(SELECT code FROM sku_store.attr_options WHERE attr = 'tone') AS tones;
SELECT fresh(:'faulty');
TABLE stored;
SELECT fresh(:'faulty', '{"on_error": "skip", "dry_run": true}') LIMIT 1;
TABLE stored;
-- Skipped products teach nothing.
SELECT fresh(:'faulty', '{"on_error": "skip"}') LIMIT 1;
TABLE stored;
SELECT report(sku_store.import('products', E'id,sku,tone,price,stock\ngood,g,ochre,2,1\nnew,n,ochre,1,1',
                               '{"dry_run": true}'));
SELECT id, version, doc#>'{skus,0,price}' FROM products;
-- Without "learn".
SELECT sku_store.import('products', E'id,sku,tone,price,stock\na,a,ocher,1,1');
SELECT fresh(E'{"_id": "a", "sku": "a", "price": 1, "stock": 1}\n{"_id": "a", "sku": "a", "price": 2, "stock": 1}');

-- The report's lists have an end.
SELECT r->'skipped', jsonb_array_length(r->'errors'), r->'more_errors'
FROM sku_store.import('products', repeat(E'{"_id": "a", "price": "x"}\n', 5001), '{"on_error": "skip"}') r;

-- Progress; new products between stored ones; a partitioned catalog.
SELECT sku_store.create_catalog('parts', partitions => 3);
CREATE FUNCTION numbered(step int, price int) RETURNS text LANGUAGE sql AS $$
    SELECT 'id,sku,price,stock' || string_agg(format(E'\n%s,s%1$s,%s,1', n, price), '')
    FROM generate_series(step, 10000, step) n
$$;
SELECT report(sku_store.import('parts', numbered(100, 1)));
SELECT report(sku_store.import('parts', numbered(1, 2)));
SELECT count(*), sum((doc#>'{skus,0,price}')::numeric) FROM parts;

-- A large first load builds the indexes at the end, and a failed one leaves them be.
SELECT sku_store.create_catalog('big');
CREATE VIEW big_indexes AS
SELECT bool_and(indisvalid AND indisready AND indislive) AS usable,
       array_agg(pg_relation_filenode(indexrelid) ORDER BY indexrelid) AS files
FROM pg_index WHERE indrelid = 'big'::regclass;
SELECT files FROM big_indexes \gset
SELECT sku_store.import('big', numbered(1, 1) || E'\nlast,s,-1,1');
SELECT usable, files = :'files' AS same_files FROM big_indexes;
TRUNCATE big;
SELECT files FROM big_indexes \gset
SELECT report(sku_store.import('big', numbered(1, 1)));
SELECT usable, files = :'files' AS same_files FROM big_indexes;
SET enable_seqscan = off;
SELECT sku_store.count_products('big', '{"skus.status": "in_stock"}'),
       sku_store.count_products('big', '{"skus.price": {"$lt": 2}}');
RESET enable_seqscan;
-- So does one of a few large products.
TRUNCATE big;
SELECT files FROM big_indexes \gset
SELECT report(sku_store.import('big', 'id,sku,price,stock,description' ||
                               string_agg(format(E'\n%s,s%1$s,1,1,%s', n, repeat('x', 110000)), '')))
FROM generate_series(1, 100) n;
SELECT usable, files = :'files' AS same_files FROM big_indexes;
-- Not while the calling query reads the catalog.
TRUNCATE big;
SELECT files FROM big_indexes \gset
SELECT report(sku_store.import('big', numbered(1, count(*)::int))) FROM big;
SELECT usable, files = :'files' AS same_files FROM big_indexes;

-- The caller's rights apply.
CREATE ROLE regress_importer;
GRANT SELECT, INSERT, UPDATE ON products TO regress_importer;
SET ROLE regress_importer;
SELECT report(sku_store.import('products', sheet_of('tone', 'Ochre'), '{"learn": true}'));
SELECT sku_store.import('products', sheet_of('tone', 'Sienna'), '{"learn": true, "dry_run": true}');
SELECT sku_store.import('parts', sheet_of('tone', 'Ochre'));
RESET ROLE;
DROP OWNED BY regress_importer;
DROP ROLE regress_importer;

-- Arguments.
SELECT sku_store.import('products', NULL);
SELECT sku_store.import('products', '[]', '[]');
SELECT sku_store.import('products', '[]', '{"lern": true}');
SELECT sku_store.import('products', '[]', '{"learn": "yes"}');
SELECT sku_store.import('products', '[]', '{"on_error": "ignore"}');
SELECT sku_store.import('products', '[]', '{"fields": {"skus": 1}}');
