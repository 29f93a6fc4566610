# The same seeded calls, written directly and by SQL, leave the same traces.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $PRODUCTS = 40;
my $CALLS = 1200;

# A SKU's identity is random.
my $IDENTITY = qr/"id": "[^"]{20}"/;

my $node = start_node('main', allows_streaming => 'logical', conf => 'autovacuum = off');

# Small, compressed and out-of-line documents, on pages too full for HOT updates.
sub shop
{
	my ($partitions) = @_;

	return qq{
		CREATE EXTENSION sku_store;
		CREATE EXTENSION amcheck;
		SET search_path = public, sku_store;
		SELECT define_attr('size', '{s0,s1,s2}');
		SELECT create_catalog('products', notify => true, partitions => $partitions);
		SELECT configure_catalog('products',
			'{"ledger": true, "shipping": "reported", "locations": ["depot", "store"]}');
		ALTER TABLE products ADD gone int DEFAULT 1, ADD note text;
		INSERT INTO products (id, doc, note)
		SELECT 'p' || p, jsonb_build_object(
			'_id', 'p' || p, 'category', 'c' || p % 3,
			'text', (SELECT string_agg(md5((n % (p * 4))::text), '')
					 FROM generate_series(1, p % 4 * 50) AS n),
			'skus', (SELECT jsonb_agg(jsonb_build_object(
						 'sku_id', 's' || s, 'price', p + s, 'status', 'in_stock',
						 'stock', nullif(1 + (p + s) % 7, 7),
						 'attrs', jsonb_build_object('size', 's' || s)))
					 FROM generate_series(0, 2) AS s)),
			(SELECT string_agg(md5(n::text), '') FROM generate_series(1, p % 5 * 40) AS n)
		FROM generate_series(1, $PRODUCTS) AS p;
		ALTER TABLE products DROP gone, ADD added int NOT NULL DEFAULT 7;
		CREATE TABLE reviews (product_id text REFERENCES products);
		INSERT INTO reviews SELECT id FROM products;
		CREATE INDEX ON products (note) WHERE length(note) < 9;
	} . ($partitions eq 'NULL' ? q{
		ALTER TABLE products REPLICA IDENTITY FULL;
	} : q{
		CREATE INDEX ON products ((doc #>> '{skus,0,stock}'));
		CREATE INDEX ON products USING brin (version);
	});
}

sub pick { return $_[ rand @_ ]; }

# Product p0 and SKU s3 do not exist.
sub product { return 'p' . int rand($PRODUCTS + 1); }
sub sku     { return 's' . pick(0, 0, 1, 1, 2, 2, 3); }

sub lines
{
	my @lines = map {
		sprintf '{"product_id": "%s", "sku_id": "%s", "quantity": %d}', product(), sku(),
		  1 + rand 2
	} 0 .. rand 3;

	return "'[" . join(', ', @lines) . "]'";
}

sub call
{
	my ($n) = @_;
	my $sku = sprintf q{'products', '%s', '%s', %d}, product(), sku(), 1 + rand 3;
	my $order = sprintf q{'products', 'o%d'}, $n - rand 15;
	my $count = sprintf '{"product_id": "%s", "sku_id": "%s", "on_hand": %d, "price": %d,'
	  . ' "location": "%s"}', product(), sku(), rand 6, 10 + rand 30, pick('depot', 'store');
	my $change = sprintf '{"product_id": "%s", "sku_id": "%s", "change": %d, "location": "store"}',
	  product(), sku(), pick(-1, 2);
	my $edit = sprintf q{'products', '{"_id": "%s"}', '{"$set": {"category": "c%d"}}'},
	  product(), rand 3;

	return pick(
		("SELECT * FROM decrement_stock($sku)") x 3,
		("SELECT * FROM increment_stock($sku)") x 2,
		"SELECT * FROM decrement_stock($sku, 'r$n')",
		"SELECT * FROM set_stock($sku)",
		"CALL flash_decrement($sku)",
		"SELECT * FROM place_order('products', 'o$n', " . lines() . ')',
		"SELECT * FROM place_order('products', 'o$n', " . lines() . ", '1 day')",
		"SELECT * FROM amend_order($order, " . lines() . ", NULL, 'a$n')",
		"SELECT * FROM confirm_order($order)",
		"SELECT * FROM ship_order($order)",
		"SELECT * FROM adjust_stock('products', '[$change]')",
		"SELECT * FROM cancel_order($order)",
		"SELECT * FROM update_skus('products', '[$count]')",
		"SELECT * FROM update_many($edit)",
		"BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM decrement_stock($sku);
		 SAVEPOINT s; SELECT * FROM increment_stock($sku); ROLLBACK TO s;
		 SELECT * FROM decrement_stock($sku); " . pick('COMMIT', 'ROLLBACK')) . ";\n";
}

# Everything that a user can see of the calls.
sub traces
{
	my ($database, $direct, $partitions, $calls) = @_;
	my $ask = sub { $node->safe_psql($database, "SET search_path = public, sku_store; @_") };
	my %traces;

	query($node, "CREATE DATABASE $database");
	$ask->(shop($partitions));
	$ask->("SELECT pg_create_logical_replication_slot('changes', 'test_decoding')");
	is($ask->("SELECT direct_write_obstacle('products')"), '', "$database may be direct");

	my @output = split /\n/,
	  $ask->("SET sku_store.direct_writes = $direct; LISTEN sku_store; $calls");
	$traces{answers} = [ grep { !/^Asynchronous/ } @output ];
	$traces{notifications} = [ map { /^Asynchronous.* payload (.*) received/ } @output ];
	$traces{rows} = [ split /\n/, $ask->('SELECT * FROM products ORDER BY id') =~ s/$IDENTITY//gr ];
	$traces{'ledger entries'} = [
		split /\n/, $ask->(
			q{SELECT to_jsonb(entry) - '{at,counted_at,pid}'::text[]
			  FROM products_ledger AS entry ORDER BY product_id, at, sku_id})
	];
	$traces{'decoded changes'} = [
		split /\n/, $ask->(
			q{SELECT split_part(data, ':', 1), md5(regexp_replace(data, '"id": "[^"]{20}"', '', 'g'))
			  FROM pg_logical_slot_get_changes('changes', NULL, NULL, 'include-xids', 'off',
											   'skip-empty-xacts', 'on')
			  WHERE data ~ '^(COMMIT|table public.products(_p\d)?:)';
			  SELECT pg_drop_replication_slot('changes')})
	];
	check_indexes($database, $ask);
	return \%traces;
}

sub check_indexes
{
	my ($database, $ask) = @_;
	my $searches = join '', map {
		"SELECT array_agg(id ORDER BY id) FROM products WHERE matches(doc, '$_');"
	} '{"category": "c1"}', '{"skus.price": {"$gt": 20}}',
	  '{"skus": {"$elemMatch": {"attrs.size": "s1", "status": "out_of_stock"}}}',
	  '{"skus": {"$elemMatch": {"price": {"$lt": 30}, "status": "in_stock"}}}';

	cmp_ok(
		$ask->(
			q{SELECT count(*) FROM (
				SELECT bt_index_parent_check(oid, heapallindexed => true) FROM pg_class
				WHERE relname ^@ 'products' AND relkind = 'i'
				  AND relam = (SELECT oid FROM pg_am WHERE amname = 'btree')) AS checked}),
		'>', 4, "$database: each B-tree has every row");
	is( $ask->("SET enable_seqscan = off; $searches"),
		$ask->(
			"SET enable_bitmapscan = off; SET enable_indexscan = off;
			 SET enable_indexonlyscan = off; $searches"),
		"$database: GIN and GiST find what a scan finds");
	is($ask->("SELECT problem FROM check_catalog('products') WHERE severity = 'error'"),
		'', "$database: the keys are current, and the ledger adds up");
	ok( $node->poll_query_until(
			$database, q{
			SELECT sum(n_tup_upd - n_tup_hot_upd) > 100 FROM pg_stat_user_tables
			WHERE relname ~ '^products(_p\d)?$'}),
		"$database: many writes were not HOT");
	return;
}

srand 19;
for my $shape ([ plain => 'NULL' ], [ parted => 3 ])
{
	my ($name, $partitions) = @$shape;
	my $calls = join '', map { call($_) } 1 .. $CALLS;
	my $direct = traces("${name}_direct", 'on', $partitions, $calls);
	my $sql = traces("${name}_sql", 'off', $partitions, $calls);

	for my $kind (sort keys %$sql)
	{
		cmp_ok(scalar @{ $sql->{$kind} }, '>=', $PRODUCTS, "$name: there are $kind");
		is_deeply($direct->{$kind}, $sql->{$kind}, "$name: the same $kind");
	}
}

done_testing();
