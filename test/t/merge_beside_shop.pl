# One merge after another, while clients sell and save SKUs with the oldest spelling.
use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my $merges = 25;
my $node = start_node('main', conf => q(search_path = 'public, sku_store'));

query($node, <<~"END");
	SELECT define_attr('color', 'black'::text || ARRAY(SELECT 'v' || generate_series(0, $merges)));
	SELECT create_catalog('products', partitions => 2);
	CREATE TABLE sales (units int);
	CREATE FUNCTION save(n int, color text) RETURNS text
	RETURN (put_product('products', jsonb_build_object('_id', 'p' || n, 'skus', jsonb_build_array(
	    jsonb_build_object('sku_id', 's', 'price', 5, 'stock', 1000000,
	                       'attrs', jsonb_build_object('color', color)))))).outcome;
	CREATE FUNCTION line(n int) RETURNS jsonb
	RETURN jsonb_build_object('product_id', 'p' || n, 'sku_id', 's', 'quantity', 1);
	SELECT save(generate_series(1, 30), 'v0');
	END

my %scripts = (
	sale => q(INSERT INTO sales SELECT 1 FROM decrement_stock('products', 'p' || :a, 's')
	          WHERE outcome = 'ok';),
	order => q(INSERT INTO sales SELECT 2 FROM place_order('products', gen_random_uuid()::text,
	               jsonb_build_array(line(:a), line(:b))) WHERE outcome = 'ok';),
	recolor => q(SELECT save(:a, CASE WHEN :b % 2 = 0 THEN 'v0' ELSE 'black' END);),
	create => "BEGIN;\nSELECT save(:new, 'v0');\n\\sleep 5 ms\nCOMMIT;");
my $dir = PostgreSQL::Test::Utils::tempdir();
append_to_file("$dir/$_", <<~"END") for keys %scripts;
	\\set a random(1, 30)
	\\set b random(1, 30)
	\\set new random(100, 1000000)
	$scripts{$_}
	END

my $shop = IPC::Run::start(
	[
		qw(pgbench --no-vacuum --client=4 --time=600 --rate=200 --random-seed=1),
		(map { "--file=$dir/$_" } sort keys %scripts),
		$node->connstr('postgres')
	],
	'>' => \my $out,
	'2>' => \my $err);

END
{
	local $? = 0;    # keeps the exit status
	$shop->kill_kill if $shop;
}

sub await_sales
{
	my $goal = query($node, 'SELECT count(*) + 5 FROM sales');

	$node->poll_query_until('postgres', "SELECT count(*) >= $goal FROM sales")
	  or die "the shop has stopped selling\n";
	return;
}

my $slipped = 0;
for my $n (1 .. $merges)
{
	await_sales();
	query($node, "SELECT merge_value('color', 'v' || $n - 1, 'v$n')");
	$slipped += query($node, qq(SELECT pg_sleep(0.02) \\gset
		SELECT count(*) FROM products WHERE NOT attr_values(doc, 'color') <@ '{black,v$n}'));
}
await_sales();
$shop->kill_kill;

is($slipped, 0, 'no SKU has slipped in with a merged value');
is( query($node, q(SELECT sum(1000000 - (doc #> '{skus,0,stock}')::int)
                          - (SELECT sum(units) FROM sales) FROM products)),
	0, 'every unit is in stock or sold');
unlike(slurp_file($node->logfile), qr/ERROR/, 'no call has failed, or met a deadlock');

# Some checkout is always open, for longer than the merge would wait for it.
append_to_file("$dir/slow", <<~'END');
	\set a random(1, 100)
	\set open random(300, 600)
	BEGIN;
	SELECT decrement_stock('products', 'p' || :a, 's');
	\sleep :open ms
	COMMIT;
	END
query($node, "SELECT save(generate_series(1, 100), 'v0')");
$shop = IPC::Run::start(
	[ qw(pgbench --no-vacuum --client=12 --time=600), "--file=$dir/slow", $node->connstr('postgres') ],
	'>' => \$out,
	'2>' => \$err);
$node->poll_query_until('postgres',
	"SELECT count(*) > 8 FROM pg_stat_activity WHERE state = 'idle in transaction'")
  or die "the checkouts have not begun\n";
like(error_of($node, <<~"END"), qr/^$|55P03: canceling statement due to lock timeout/, 'a merge beside slow checkouts is done, or keeps to lock_timeout');
	SET deadlock_timeout = '50ms';
	SET lock_timeout = '700ms';
	SET statement_timeout = '60s';
	SELECT merge_value('color', 'v$merges', 'black');
	END

done_testing();
