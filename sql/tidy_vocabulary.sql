\i test/fixtures/reset.sql
SET search_path = public, sku_store;
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION codes(name text) RETURNS text
RETURN (SELECT string_agg(code, ' ' ORDER BY sort_order) FROM attr_options WHERE attr = name);

-- Each list is in a shop's order, and is found again from a shuffle.
CREATE TABLE lists (attr text, wanted text);
INSERT INTO lists VALUES
    ('letters', '3xs xxs xs s s-slash-m m l l-xl xl 2xl xxxl 4x 10xl one-size'),
    ('words', 'xx-small x-small small medium large extra-large 2x-large'),
    ('shoes', '6 7 7w 7.25 7-comma-5 10 10.5 38'),
    ('boards', '85mm 85mmdb 110mm 149cm 157cm 157-mid-wide 157.5cm 159-cm 159-wide 1.6m'),
    ('memory', '512mb 64gb 512gb 1tb 2tb'),
    ('weights', '250g 1lb 500g 1kg 330ml 75cl 1.5l'),
    ('ages', '0-3m 3-6m 6m 12-18m 2t 3t'),
    ('jeans', '28x30 28x32 30x30'),
    ('lenses', 'minus-2.5 minus-1 0 1.25'),
    ('names', 'black écru gold us-9 us-9.5 us-10 white 黑色');
SELECT count(define_attr(attr, ARRAY(SELECT code FROM string_to_table(wanted, ' ') AS code
                                     ORDER BY md5(code)))) FROM lists;
SELECT count(*) FROM lists WHERE codes(attr) = wanted;
SELECT count(order_values(attr)) FROM lists;
SELECT attr, codes(attr) FROM lists WHERE codes(attr) <> wanted;

-- Named codes come first, in any spelling, and the rest keep their order.
SELECT define_attr('size', '{s,m,l,xl}'), define_value('size', 'm', 'Medium');
SELECT retire_value('size', 'xl');
SELECT order_values('Size', '{XL,medium,m}');
SELECT codes('size');
SELECT order_values('size', '{m,xxl}');
SELECT order_values('size', '{m,NULL}');
SELECT order_values(NULL);

-- Neither moving nor labelling brings a retired value back.
SELECT define_label('size', 'xl', NULL, 'Extra large'), define_label('size', 'xl', 'zh', '加大');
SELECT label, sort_order, retired FROM attr_options WHERE (attr, code) = ('size', 'xl');

-- An import sorts its new values in, unless the order was set by hand.
SELECT create_catalog('products');
CREATE FUNCTION learn(name text, VARIADIC spellings text[]) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM import('products', jsonb_build_object('_id', name, 'skus', jsonb_agg(
        jsonb_build_object('attrs', jsonb_build_object(name, spelling), 'price', 1)))::text,
        '{"learn": true, "untracked": true, "mode": "replace"}') FROM unnest(spellings) AS spelling;
    RETURN codes(name);
END $$;
SELECT learn('shirt', 'S', 'M', 'L', 'XL', 'XS');
SELECT learn('shirt', '3XL', 'XXS', 'S/M', '2XL');
SELECT order_values('shirt', '{xxs}');
SELECT learn('shirt', '4XS', '3XS');
SELECT order_values('shirt');
SELECT learn('shirt', 'M/L');
SELECT define_value('shirt', '5xl', before => '4xs');
SELECT learn('shirt', 'L/XL');
-- An order that is not the shop's is a choice too.
SELECT define_attr('coat', '{xl,l,s}');
SELECT learn('coat', 'M', 'XS');

-- Labels follow the setting, from the whole tag down to the plain label.
SELECT define_attr('color', '{black,white,red}', 'Colour'), define_value('color', 'black', 'Black');
SELECT define_label('color', NULL, 'zh', '颜色'), define_label('color', 'Black', 'zh', '黑色'),
       define_label('color', 'white', 'ZH', '白色'), define_label('color', 'white', 'zh_TW', '純白');
SELECT outcome FROM put_product('products', '{"_id": "cap", "skus": [
    {"sku_id": "a", "attrs": {"颜色": "黑色"}, "price": 1, "stock": 1},
    {"sku_id": "b", "attrs": {"colour": "純白"}, "price": 1, "stock": 1},
    {"sku_id": "c", "attrs": {"color": "red"}, "price": 1, "stock": 1}]}');
PREPARE labels AS SELECT
    (SELECT min(attr_label) || ': ' || string_agg(label, ' ') FROM attr_options WHERE attr = 'color'),
    (SELECT string_agg(label, ' ') FROM facets('products', '{}', '{skus.attrs.color}')),
    (SELECT string_agg(label, ' ') FROM products, sku_options(doc) WHERE id = 'cap');
EXECUTE labels;
SET sku_store.locale = 'zh-TW';
EXECUTE labels;
SET sku_store.locale = 'zh-Hans-CN';
EXECUTE labels;
SET sku_store.locale = 'zh_TW.UTF-8';
EXECUTE labels;
SET sku_store.locale = 'zha';
EXECUTE labels;
SET sku_store.locale = 'zh-tw';
SELECT define_label('color', 'white', 'zh-TW', NULL);
EXECUTE labels;
RESET sku_store.locale;

-- A translation is a spelling while one value has it, in whichever languages.
SELECT count_products('products', '{"skus.attrs.颜色": "白色"}'),
       count_products('products', '{"skus.attrs.color": "純白"}');
SELECT define_value('color', 'red', aliases => '{白色}');
SELECT define_label('color', 'white', 'ja', '白色');
SELECT normalize_attrs('{"color": "白色"}');
SELECT define_label('color', 'red', 'ko', '白色');
SELECT normalize_attrs('{"color": "白色"}');

SELECT define_label('color', 'red', 'not a locale', 'x');
\set VERBOSITY sqlstate
SELECT define_label('color', 'red', 'de', ' ');
SELECT define_label('color', 'rot', 'de', 'Rot');
SELECT define_label(NULL, 'red', 'de', 'Rot');
SELECT define_label('color', 'red', 'de', repeat('x', 1001));
SELECT count(define_label('color', 'red', 'de-' || n, 'Rot')) FROM generate_series(1, 99) AS n;
SELECT define_label('color', 'red', 'de', 'Rot');
\set VERBOSITY default

-- An alias can be dropped, and then given to another value.
SELECT define_value('color', 'black', 'Jet', '{dark,jet}'), define_attr('color', aliases => '{hue}');
SELECT drop_alias('color', 'Dark'), drop_alias('color', 'hue');
SELECT normalize_attrs('{"color": "dark"}');
SELECT normalize_attrs('{"hue": "red"}');
SELECT define_value('color', 'red', aliases => '{dark}');
SELECT normalize_attrs('{"color": "dark"}');
SELECT drop_alias('color', 'jet');
SELECT drop_alias('color', 'black');
SELECT drop_alias('color', NULL);

-- What is similar, and what only looks so.
SELECT define_attr('tint', '{gray,grey,red,rod,silver,silevr,navy-blue,navyblue,café,cafe,
                             black-white,black-slash-white,lilac,lillac,ecru,sand,type-a,type-b}'),
       define_label('tint', 'ecru', 'zh', '米色'), define_label('tint', 'sand', 'zh', '米色'),
       define_attr('span', '{m,medium,l,xl,xxl,2xl,xxxl,xxxxl,xlarge,xxlarge,50cm,50-cm,0.5m,
                             51cm,7.5,75,7,7.0,1-2,12}');
SELECT * FROM similar_values('Tint');
SELECT code, similar_to, why FROM similar_values() WHERE attr = 'span';
SELECT merge_value('span', 'medium', 'm');
SELECT count(*) FROM similar_values('span') WHERE code = 'm';
SELECT * FROM similar_values('tnit');

-- Each needs its grant, and learning needs no more than it did.
CREATE ROLE regress_merchandiser;
GRANT ALL ON products TO regress_merchandiser;
GRANT EXECUTE ON FUNCTION define_attr, define_value TO regress_merchandiser;
SET ROLE regress_merchandiser;
SELECT count(*) FROM similar_values('tint');
SELECT learn('glove', '10', '9');
SELECT order_values('size');
SELECT define_label('size', 's', 'zh', '小');
SELECT drop_alias('color', 'dark');
SELECT place_learned('{"size s"}');
RESET ROLE;
DROP OWNED BY regress_merchandiser;
DROP ROLE regress_merchandiser;
