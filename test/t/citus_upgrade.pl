# A shop that was distributed under 1.0 is upgraded, uses what has been added since, and
# is restored into another cluster.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Citus;
use SkuStore::Release;
use SkuStore::Test;
use Test::More;

require_releases();

my ($coordinator, @workers) = start_cluster('shop');

sub sql { return query($coordinator, $_[0]) }

sub basket { return qq{'[{"product_id": "cap", "sku_id": "C", "quantity": $_[0]}]'} }

create_release('1.0', 'postgres', $coordinator, @workers);
sql(q{
	SELECT define_attr('color', '{gray,grey,black}'), define_attr('size', '{xl,s,m}');
	SELECT create_catalog('products'), create_catalog('parted', partitions => 2);
	SELECT import('products', 'product_id,name,sku_id,color,size,price,stock
		cap,Wool cap,C,gray,m,10,9
		tee,apple tee,T-S,grey,s,20,5
		tee,,T-XL,black,xl,25,5
		zip,Zip cap,Z,gray,s,60,1');
	INSERT INTO parted (doc) SELECT doc FROM products;
	SELECT distribute_catalog('products', 4), distribute_catalog('parted', 2);
	CREATE ROLE regress_owner LOGIN;
	GRANT CREATE ON SCHEMA public TO regress_owner;
	ALTER TABLE parted OWNER TO regress_owner;
	SELECT place_order('products', 'old', } . basket(2) . q{, '1 day');
});
install_new_library('postgres', $coordinator, @workers);
sql('ALTER EXTENSION sku_store UPDATE');
my $version = q{SELECT extversion FROM pg_extension WHERE extname = 'sku_store'};
is(query($_, $version), sql($version), $_->name . ' is updated') for @workers;

my ($hint) = error_of($coordinator, q{SELECT upgrade_catalog('parted')}) =~ /^HINT:  (.*)/m;
like($hint, qr/parted_p0 OWNER TO regress_owner/, 'partitions need their new owner first');
sql($hint);

for my $catalog (qw(products parted))
{
	my $grays = qq{SELECT count(*) FROM $catalog WHERE matches(doc, '{"skus.attrs.color": "gray"}')};
	my $write = "UPDATE $catalog SET doc = doc";

	like(error_of($coordinator, $write), qr/55000/, "$catalog: the shards refuse writes");
	is(sql($grays), 2, "$catalog: and answer a SELECT");
	sql("SELECT upgrade_catalog('$catalog')");
	is(sql("$write; $grays"), 2, "$catalog: the upgrade reaches them");
	is(sql("SELECT problem FROM check_catalog('$catalog') WHERE severity = 'error'"),
		'', "$catalog: and leaves nothing wrong");
}

is( sql(
		q{SELECT why FROM similar_values('color');
		  SELECT merge_value('color', 'gray', 'grey');
		  SELECT count_products('products', '{"skus.attrs.color": "gray"}')}),
	"one letter apart\n4\n3",
	'a merge reaches every shard');
sql(q{
	SELECT order_values('size');
	SELECT define_label('color', 'grey', 'zh', '灰色');
	SELECT define_value('color', 'black', aliases => '{noir,nero}');
	SELECT drop_alias('color', 'nero');
});
vocabulary_is_shared('merges, order, labels and aliases', $coordinator, @workers);

sql(q{SELECT configure_catalog('products',
		  '{"max_skus": 30, "sort_fields": ["name"], "text_fields": ["name"]}')});
my $page = q{
	SELECT jsonb_path_query_array(page, '$.products.id'), page->'total',
		   jsonb_path_query_array(page, '$.facets.*.label'),
		   jsonb_path_query_array(page, '$.price.buckets.products')
	FROM listing('products', '{"text": "ca", "sort": {"name": -1}, "locale": "zh",
		"facets": ["skus.attrs.color"], "price_buckets": [0, 50]}') AS page};
is(sql($page), '["zip", "cap"]|2|["灰色"]|[1, 1]', 'a listing');

is(sql(q{SELECT outcome FROM amend_order('products', 'old', } . basket(3) . q{, NULL, 'more')}),
	'ok', 'an order of 1.0 is amended');
is( sql(
		q{SELECT outcome, stock, price FROM update_skus('products',
			  '[{"sku_id": "T-S", "stock": 8}, {"sku_id": "Z", "price": 55}]');
		  SELECT import('products', E'sku,price\nT-XL,26', '{"mode": "merge"}')->'updated'}),
	"ok|8|20\nok|1|55\n1",
	'feeds by code');
my $levels = q{SELECT sku_id, price, stock, held FROM stock_levels('products')};
is(sql($levels), "C|10|6|3\nT-S|20|8|0\nT-XL|26|5|0\nZ|55|1|0", 'stock levels');
is(sql(q{SELECT problem FROM check_catalog('products') WHERE severity = 'error'}),
	'', 'the catalog is sound');

like(error_of($coordinator, q{SELECT configure_catalog('products', '{"ledger": true}')}),
	qr/0A000/, 'a ledger is refused');
is( sql(
		q{SELECT outcome, stock, held FROM update_skus('products', '[{"sku_id": "C", "on_hand": 9}]');
		  SELECT import('products', E'sku,stock\nC,9', '{"mode": "merge", "stock": "on_hand"}')
				 -> 'unchanged'}),
	"unchanged|6|3\n1",
	'a count of the shelf knows of the old hold');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
my ($copy, @copy_workers) = start_cluster('copy');

query($copy, 'CREATE ROLE regress_owner LOGIN');
$coordinator->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'pg_dump');
$copy->command_ok([ 'pg_restore', '-e', '-d', 'postgres', $dump ], 'pg_restore');
query($copy, q{SELECT distribute_catalog('products', 4)});
vocabulary_is_shared('the restored vocabulary', $copy, @copy_workers);
is(query($copy, "$page; $levels"), sql("$page; $levels"), 'the restored shop answers alike');
is(query($copy, q{SELECT lines->0->'stock' FROM cancel_order('products', 'old')}),
	'9', 'and has its orders');

done_testing();
