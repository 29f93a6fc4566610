# A catalog on a Citus coordinator with two workers, and then a third.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Checkout;
use SkuStore::Citus;
use SkuStore::Test;
use Test::More;

my ($coordinator, @workers) = start_cluster('shop');

sub sql { return query($coordinator, $_[0]) }

# The catalog has products, an order and a grant before it is distributed.
my $order = q{SELECT outcome, replayed FROM place_order('products', '%s', '[
	{"product_id": "p1", "sku_id": "s", "quantity": 1},
	{"product_id": "p2", "sku_id": "s", "quantity": 1},
	{"product_id": "p3", "sku_id": "s", "quantity": %d}]')};
my $stocks = q{SELECT string_agg(doc #>> '{skus,0,stock}', ' ' ORDER BY id)
			   FROM products WHERE id IN ('p1', 'p2', 'p3')};

sql(q{CREATE EXTENSION sku_store; SELECT create_catalog('products', notify => true)});
sql(slurp_file('test/fixtures/many_products.sql'));
sql(sprintf $order, 'early', 1);
sql('CREATE ROLE app LOGIN; GRANT SELECT, UPDATE ON products TO app');
like(error_of($coordinator, q{SELECT distribute_catalog('products')}),
	qr/0A000.*notify/, 'a catalog that notifies is refused');
sql(q{SELECT alter_catalog('products', notify => false)});
sql(q{SELECT distribute_catalog('products', 4); ANALYZE products}) for 1, 2;
is(sql(sprintf $order, 'early', 1), 'ok|t', 'orders move with the catalog');

vocabulary_is_shared('the vocabulary', $coordinator, @workers);
sql(q{
	SELECT define_value('color', 'gold', 'Gold', '{golden}', before => 'red');
	SELECT retire_value('color', 'blue');
	BEGIN; SELECT define_attr('mood', '{glum}'); ROLLBACK;
	SELECT import('products', '{"_id": "new", "skus": [
		{"sku_id": "s", "attrs": {"Fit": "Loose"}, "price": 1, "stock": 1}]}',
		'{"learn": true}');
});
vocabulary_is_shared('later definitions, and none that were rolled back', $coordinator, @workers);

my $gold = q{'{"skus.attrs.color": "Golden"}'};
like(
	sql("EXPLAIN SELECT id FROM products WHERE matches(doc, $gold)"),
	qr/Index Scan on products_terms_idx_\d+/,
	'matches() uses the index of a shard');
like(
	sql(q{SELECT explain_find('products', '{}', '{"skus.price": 1}', run => true)}),
	qr/Index Scan using products_prices_idx_\d+/,
	'and so does a page in price order');

# The triggers that keep a SKU's units run on its worker.
my $units = q{SELECT sku_id, stock, unshipped, locations FROM stock_levels('shelves')};
sql(q{
	SELECT distribute_catalog(create_catalog('shelves', partitions => 2), 2);
	SELECT configure_catalog('shelves', '{"locations": ["depot", "store"]}');
	SELECT put_product('shelves',
		'{"_id": "cap", "skus": [{"sku_id": "C", "attrs": {}, "price": 1, "stock": 4}]}');
	SELECT update_skus('shelves', '[{"sku_id": "C", "location": "store", "on_hand": 2}]');
	SELECT place_order('shelves', 'o', '[{"product_id": "cap", "sku_id": "C", "quantity": 5}]');
});
my $count = q{SELECT update_skus('shelves', '[{"sku_id": "C", "location": "store", "on_hand": 3}]')};
my $copy = sql('SELECT doc FROM shelves');
like(error_of($coordinator, $count), qr/55000.*shipping/, 'a count waits for the choice of shipping');
sql(q{SELECT configure_catalog('shelves', '{"shipping": "reported"}')});
sql(qq{$count; UPDATE shelves SET doc = jsonb_set(doc, '{skus,0,sku_id}', '"D"')});
is(sql($units), 'D|2|5|{"depot": 4, "store": 3}', 'and then knows of the order, through a rename');
like(error_of($coordinator, "UPDATE shelves SET doc = '$copy'"), qr/55000.*stale/,
	'a stale copy is refused');
like(error_of($coordinator, 'DELETE FROM shelves'), qr/23503/, 'a promised SKU stays');
sql(q{
	SELECT configure_catalog('shelves', '{"locations": ["store", "depot"]}');
	SELECT decrement_stock('shelves', 'cap', 'D');
	SELECT ship_order('shelves', 'o');
});
is(sql($units), 'D|1|0|{"depot": 1, "store": 0}', 'an order ships from both locations');
is(sql(q{SELECT problem FROM check_catalog('shelves') WHERE severity = 'error'}),
	'', 'and the numbers add up');
like(error_of($coordinator, qq{
	BEGIN;
	DELETE FROM shelves;
	INSERT INTO shelves VALUES ('cap', jsonb_set('$copy', '{skus,0,stock}', '9'))}),
	qr/55000.*stale/, 'a stale copy is refused after a DELETE too');
is(sql(q{
	BEGIN;
	DELETE FROM shelves;
	SELECT outcome FROM put_product('shelves',
		'{"_id": "cap", "skus": [{"sku_id": "C", "attrs": {}, "price": 1, "stock": 4}]}');
	COMMIT;
	SELECT doc #> '{skus,0,stock}', doc @? '$.skus._sku_store' FROM shelves;
}), "created\n4|f", 'but our own call then makes a new product');

my $readable = q{
	SET citus.override_table_visibility = off;
	SELECT count(*) FILTER (WHERE has_table_privilege('app', oid, 'SELECT')) || ' of ' || count(*)
	FROM pg_class WHERE relname ~ '^shelves(_p\d)?(_\d+)?$'};
sql('GRANT SELECT ON shelves, shelves_p0, shelves_p1 TO app');
is(join(', ', map { query($_, $readable) } $coordinator, @workers),
	'3 of 3, 6 of 6, 6 of 6', 'a grant reaches each node and shard');
sql('REVOKE SELECT ON shelves FROM app');
is(join(', ', map { query($_, $readable) } $coordinator, @workers),
	'0 of 3, 0 of 6, 0 of 6', "and a catalog's REVOKE its partitions there");
sql(q{SELECT drop_catalog('shelves')});

my %shards = map { $_ => 1 } error_of(
	$coordinator, q{
	SET citus.log_remote_commands = on;
	SELECT * FROM decrement_stock('products', 'p9', 's');
}) =~ /\b(products\w*_\d+)/g;
is(scalar keys %shards, 1, 'a sale goes to one shard');

is(sql('SET ROLE app;' . sprintf $order, 'late', 10),
	'insufficient_stock|f', 'an order across shards is refused');
is(sql($stocks), '9 9 9', 'as a whole');
is(sql('SET ROLE app;' . sprintf $order, 'late', 9), 'ok|f', 'or is placed');
is(sql($stocks), '8 8 0', 'as a whole');

sql(q{
	CREATE POLICY not_p3 ON products USING (id <> 'p3');
	ALTER TABLE products ENABLE ROW LEVEL SECURITY;
});
is(sql(q{SET ROLE app; SELECT outcome FROM cancel_order('products', 'late')}),
	'no_such_order', 'policies hide orders');
like(error_of($coordinator, q{SET ROLE app; BEGIN READ ONLY; SELECT get_order('products', 'late')}),
	qr/0A000.*read-only/, 'which a worker can tell only by a lock');
is( sql(q{
		SELECT FROM put_product(create_catalog('local'),
			'{"_id": "p1", "skus": [{"sku_id": "s", "attrs": {}, "price": 1, "stock": 1}]}');
		SELECT FROM place_order('local', 'o', '[{"product_id": "p1", "sku_id": "s", "quantity": 1}]');
		CREATE POLICY everything ON local USING (true);
		ALTER TABLE local ENABLE ROW LEVEL SECURITY;
		GRANT SELECT, UPDATE ON local TO app;
		SET ROLE app; BEGIN READ ONLY; SELECT get_order('local', 'o') ->> 'state'; COMMIT;
		RESET ROLE; SELECT FROM drop_catalog('local');
	}),
	'placed', 'a catalog that is not distributed needs none');
sql(q{
	GRANT CREATE ON SCHEMA public TO app;
	ALTER TABLE products OWNER TO app;
	ALTER TABLE products FORCE ROW LEVEL SECURITY;
});
is(sql(q{SET ROLE app; SELECT get_order('products', 'late')}), '', 'even from the owner');
sql('ALTER TABLE products DISABLE ROW LEVEL SECURITY');

$coordinator->command_checks_all(
	[
		python(), 'test/search/check.py', '--filters=100', '--rounds=5',
		'--custom-plans',
		"--after-create=SELECT sku_store.distribute_catalog('searched', 4)"
	],
	0,
	[qr/^100 filters .* 0 wrong$/],
	[qr/^$/],
	'the search oracle');

finish_mix(start_mix([$coordinator], 'products', '--calls' => 100), 'undisturbed');

my $mix = start_mix([$coordinator], 'products', '--outages', '--calls' => 0);
for my $worker (@workers, @workers)
{
	await_orders($mix, $coordinator, 15);
	$worker->stop('immediate');
	$worker->start;
}
await_orders($mix, $coordinator, 15);
sql('SELECT recover_prepared_transactions()');
ok(finish_mix($mix, 'with workers killed')->{unanswered},
	'calls were cut off and repeated');

push @workers, add_worker($coordinator, 'third');
sql('SELECT distribute_vocabulary()');
vocabulary_is_shared('the vocabulary after a worker is added', $coordinator, @workers);
sql(q{SELECT rebalance_table_shards(shard_transfer_mode => 'block_writes')});
ok(sql('SELECT count(*) FROM citus_shards WHERE citus_table_type = $$distributed$$'
	  . ' AND nodeport = ' . $workers[-1]->port), 'the new worker takes shards');
is(sql(sprintf $order, 'late', 9), 'ok|t', 'and orders are still there');
is(sql("SELECT id FROM find('products', $gold)"), 'p7', 'and so are products');

is( error_of(
		$coordinator, q{
	SET client_min_messages = warning;
	SELECT drop_catalog('products');
	DROP TABLE vocabulary_relay;
	DROP EXTENSION sku_store CASCADE;
}),
	'',
	'the extension can be removed');

done_testing();
