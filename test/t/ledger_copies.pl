# A catalog in use gets its ledger, which then follows it into dumps and replicas.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $primary = start_node('primary', allows_streaming => 'logical',
	conf => q(search_path = 'public, sku_store'));
query($primary, 'CREATE ROLE regress_merchandiser');
query($primary, 'CREATE DATABASE new_dump');
query($primary, '\i test/upgrade/shop.sql');

# Of the 10 units of p3-a, 4 are in a hold that is older than the ledger.
my $first_count = <<~'END';
	SELECT FROM configure_catalog(:'catalog', '{"ledger": true}');
	SELECT clock_timestamp() AS counted \gset
	SELECT FROM decrement_stock(:'catalog', 'p3', 'p3-a');
	SELECT stock, held, shortfall
	FROM update_skus(:'catalog', '[{"sku_id": "p3-a", "on_hand": 3}]', :'counted');
	SELECT FROM cancel_order(:'catalog', 'held');
	END
my $story = <<~'END';
	SELECT string_agg(format('%s %s', reason, change), ', ')
	FROM stock_history(:'catalog', 'p3', 'p3-a');
	SELECT * FROM check_catalog(:'catalog');
	END
my $told = 'opening 6, sale -1, count -5, return 2';

sub ask
{
	my ($node, $database, $catalog, $sql) = @_;

	return $node->safe_psql($database, "\\set catalog $catalog\n$sql");
}

is(ask($primary, 'postgres', $_, $first_count . $story), "0|4|2\n$told", $_)
  for qw(products parted);

my $dump = $primary->basedir . '/dump';
my $sale = "SELECT FROM decrement_stock(:'catalog', 'p3', 'p3-a');\n";
$primary->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'dump');
$primary->command_ok([ 'pg_restore', '-e', '-j2', '-d', 'new_dump', $dump ], 'restore');
is(ask($primary, 'new_dump', $_, $sale . $story), "$told, sale -1", "restored, $_ goes on")
  for qw(products parted);

# The triggers are there when these rows come, and must record nothing again.
query($primary, 'CREATE DATABASE in_halves');
$primary->command_ok([ 'pg_restore', '-e', $_, '-d', 'in_halves', $dump ], "restore $_")
  for '--schema-only', '--data-only';
is(ask($primary, 'in_halves', $_, $story), $told, "restored in halves, $_ is as it was")
  for qw(products parted);

my $standby = start_standby($primary);
my $subscriber = start_node('subscriber', conf => q(search_path = 'public, sku_store'));
my $source = $primary->connstr('postgres') =~ s/'/''/gr;
query($primary, 'CREATE PUBLICATION shop FOR TABLE vocabulary_terms, vocabulary_spellings');
query($subscriber, <<~"END");
	SELECT configure_catalog(create_catalog('products', 200), '{"ledger": true}');
	CREATE SUBSCRIPTION shop CONNECTION '$source' PUBLICATION shop;
	END
$subscriber->wait_for_subscription_sync($primary, 'shop');
query($primary, 'ALTER PUBLICATION shop ADD TABLE products, products_ledger');
query($subscriber, 'ALTER SUBSCRIPTION shop REFRESH PUBLICATION');
$subscriber->wait_for_subscription_sync($primary, 'shop');

ask($primary, 'postgres', 'products', $sale);
$primary->wait_for_catchup($_) for $standby, 'shop';
is(ask($_, 'postgres', 'products', $story), "$told, sale -1", $_->name . ' has each entry once')
  for $standby, $subscriber;

query($primary, q(SELECT purge_history('products', '0')));
$primary->wait_for_catchup('shop');
is( ask($subscriber, 'postgres', 'products', $sale . $story),
	'opening 1, sale -1',
	'the subscriber follows a purge, and can take over');

done_testing();
