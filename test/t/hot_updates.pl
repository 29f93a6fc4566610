# Sales that leave the status alone add no index entries, to a listing's indexes either.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my $node = start_node('main', conf => 'autovacuum = off');
query(
	$node, q{
	SELECT sku_store.define_attr('color', '{red,green,blue}');
	SELECT sku_store.define_attr('size', '{s,m,l}');
	SELECT sku_store.create_catalog('products');
	SELECT sku_store.configure_catalog('products',
		'{"sort_fields": ["name"], "text_fields": ["name", "category"]}');
	SELECT sku_store.put_product('products', jsonb_build_object(
		'_id', 'p' || p, 'name', md5(p::text), 'category', 'c' || p % 7,
		'description', (SELECT string_agg(md5((p * n)::text), ' ')
						FROM generate_series(1, 20 + p % 30) AS n),
		'skus', (SELECT jsonb_agg(jsonb_build_object(
					 'sku_id', 's' || s, 'price', 10 + p % 90 + s, 'stock', 1000,
					 'attrs', jsonb_build_object(
						 'color', ('{red,green,blue}'::text[])[s % 3 + 1],
						 'size', ('{s,m,l}'::text[])[s / 3 + 1])))
				 FROM generate_series(0, p % 9) AS s)))
	FROM generate_series(1, 1000) AS p;
});

my $script = PostgreSQL::Test::Utils::tempdir() . '/sale.sql';
append_to_file(
	$script, q{
	\set p random(1, 1000)
	SELECT outcome FROM sku_store.decrement_stock('products', 'p' || :p, 's0');
});

my $counter = q{FROM pg_stat_user_tables WHERE relname = 'products'};
my $sales = 5000;

# Even the first sales after a load find room on their pages.
$node->command_ok([ 'pgbench', '-n', '--random-seed=1', '-t', $sales, '-f', $script, 'postgres' ],
	"$sales sales");
ok($node->poll_query_until('postgres', "SELECT n_tup_upd $counter", $sales), 'each is one update');
my $share = query($node, "SELECT n_tup_hot_upd $counter") / $sales;
cmp_ok($share, '>=', 0.99, "the share of HOT updates is $share");

# A feed wants room for all of a page's products at once, so some documents move out.
# By SQL statements, only two thirds of these updates are HOT.
my $contents = q{SELECT md5(string_agg((doc - 'skus')::text, '' ORDER BY id)) FROM products};
my $digest = query($node, $contents);
query($node, q{VACUUM products; SELECT pg_stat_reset()});
query(
	$node, q{
	SET sku_store.direct_writes = on;
	SELECT sku_store.update_skus('products',
		jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's0', 'on_hand', 7)))
	FROM products WHERE hashtext(id) % 2 = 0});
my $counted = query($node, 'SELECT count(*) FROM products WHERE hashtext(id) % 2 = 0');
ok($node->poll_query_until('postgres', "SELECT n_tup_upd $counter", $counted),
	'a feed updates each of its products once');
$share = query($node, "SELECT n_tup_hot_upd $counter") / $counted;
cmp_ok($share, '>=', 0.8, "the share of HOT updates in a feed is $share");
is(query($node, $contents), $digest, 'the documents are whole');
query($node, 'CREATE EXTENSION amcheck');
is(query($node, q{SELECT count(*) FROM verify_heapam('products', check_toast => true)}),
	0, 'and so are their rows and TOAST values');

# A user's own column stays in its row, or logical decoding would stop showing it.
query(
	$node, q{
	SELECT sku_store.create_catalog('noted');
	ALTER TABLE noted ADD note text;
	INSERT INTO noted (doc, note)
	SELECT jsonb_build_object('_id', id, 'skus', jsonb_build_array(doc #> '{skus,0}')),
		   left(doc ->> 'description', 400 + abs(hashtext(id)) % 400)
	FROM products;
	SET sku_store.direct_writes = on;
	SELECT sku_store.update_skus('noted',
		jsonb_agg(jsonb_build_object('product_id', id, 'sku_id', 's0', 'on_hand', 9)))
	FROM noted});
is(query($node, q{SELECT pg_relation_size(reltoastrelid) FROM pg_class WHERE relname = 'noted'}),
	0, 'a full page moves no column that is longer than the document');

done_testing();
