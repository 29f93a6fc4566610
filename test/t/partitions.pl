# Everything on a hash-partitioned catalog.  search_oracle.pl searches one, too.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Checkout;
use SkuStore::Test;
use Test::More;

my $node = start_node('main', conf => q{search_path = 'public, sku_store'});

sub sql { return query($node, $_[0]) }

sql(q{SELECT create_catalog('products', partitions => 4)});
sql(slurp_file('test/fixtures/many_products.sql'));
is(sql('SELECT count(DISTINCT tableoid) FROM products'), 4, 'every partition has rows');

my @scans = sql(q{EXPLAIN SELECT FROM products
				  WHERE matches(doc, '{"skus.attrs.color": "gold"}')}) =~ /Index Scan/g;
is(scalar @scans, 4, 'matches() uses the index of each partition');
like(sql(q{SELECT explain_find('products', '{}', '{"skus.price": 1}')}),
	qr/Merge Append/, 'a page in price order merges their index scans');
is( sql(q{SELECT string_agg(id, ' ') FROM find('products', '{}', '{"skus.price": -1}', 3)}),
	'p2000 p1999 p1998',
	'and is right');

is( sql(
		q{
	BEGIN;
	SELECT outcome FROM decrement_stock('products', 'p1', 's');
	SELECT count(*) FROM pg_stat_xact_user_tables
	WHERE relname LIKE 'products_p_' AND seq_scan + idx_scan > 0;
	COMMIT}),
	"ok\n1",
	'a sale reads one partition');

is( sql(
		q{SELECT * FROM update_many('products', '{"skus.price": {"$lte": 100}}',
									'{"$set": {"brand": "acme"}}')}),
	'100|100',
	'update_many');
sql(q{SELECT alter_catalog('products', 50, '{brand}', notify => true)});
is(sql(q{SELECT count_products('products', '{"brand": "acme"}')}), 100, 'alter_catalog');
like(
	sql(q{LISTEN sku_store; SELECT outcome FROM decrement_stock('products', 'p1', 's')}),
	qr/payload "\{"catalog": ?"(public\.)?products", ?"id": ?"p1", ?"version": ?4\}"/,
	'a notification names the catalog, not the partition');

is( sql(
		q{
	SELECT create_catalog('copied', partitions => 3);
	SELECT import('copied', string_agg(line, E'\n'))->'created' FROM export('products') line;
	SELECT count(*) FROM export('products') AS a JOIN export('copied') AS b ON a = b}),
	"copied\n2000\n2000",
	'export and import');

# PostgreSQL picks the partition before a trigger could fill in the id.
like(
	error_of($node, q{TRUNCATE copied; INSERT INTO copied (doc) SELECT doc FROM products}),
	qr/0A000/,
	'a plain INSERT must give the id');

finish_mix(start_mix([$node], 'products', '--calls' => 150), 'the checkout mix');

my ($repartition) = slurp_file('docs/scaling.md') =~ /^```sql\n(BEGIN;.*?)^```$/ms;

sql(q{SELECT configure_catalog('products', '{"ledger": true, "notify": false}')});
my $mix = start_mix([$node], 'products', '--outages', '--calls' => 0);
await_orders($mix, $node, 30);
sql($repartition);
await_orders($mix, $node, 30);
finish_mix($mix, "across the manual's change of partitions");
is(sql('SELECT count(DISTINCT tableoid) FROM products'), 16, 'which took place');

my $order = q{SELECT outcome, replayed FROM place_order('products', 'o',
			  '[{"product_id": "p7", "sku_id": "s", "quantity": 1}]')};
my $contents = q{SELECT md5(string_agg(p::text, '' ORDER BY id)) FROM products p};
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

sql("$order; CREATE DATABASE restored");
$node->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'pg_dump');
$node->command_ok([ 'pg_restore', '-e', '-j4', '-d', 'restored', $dump ], 'pg_restore');
is($node->safe_psql('restored', $contents), sql($contents), 'the products are restored');
is($node->safe_psql('restored', $order), 'ok|t', 'and so are the orders');
is($node->safe_psql('restored', q{SELECT problem FROM check_catalog('products')
								  WHERE severity = 'error'}), '', 'check_catalog agrees');

like(error_of($node, q{SELECT distribute_catalog('copied')}),
	qr/55000: Citus is not installed/, 'distribute_catalog says what it lacks');

is( sql(
		q{SELECT drop_catalog('products');
		  SELECT count(*) FROM pg_class WHERE relname LIKE 'products%'}),
	"\n0",
	'drop_catalog leaves nothing');

done_testing();
