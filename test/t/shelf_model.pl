# Counts that arrive late, twice and out of order, against a model of the physical shelf.
use strict;
use warnings;

use SkuStore::Checkout;
use SkuStore::Test;
use Test::More;

my $node = start_node('main', conf => 'wal_writer_delay = 10s');
query($node, <<~'END');
	SELECT sku_store.configure_catalog(catalog, '{"ledger": true, "shipping": "at_sale"}')
	FROM unnest(ARRAY[sku_store.create_catalog('products'),
	                  sku_store.create_catalog('parts', partitions => 2)]) AS catalog
	END

my $tally = finish_mix(start_shelf([$node], 'products'), 'undisturbed');
ok($tally->{$_}, "the model had some of: $_")
  for 'order price_changed', 'amend ok', 'give_back ok broken', 'expire ok', 'audit short',
  map { "send_count $_" } qw(ok unchanged stale merge replace);
is( query($node, <<~'END'), 'count expiry import order restock return sale', 'all are named');
	SELECT string_agg(DISTINCT reason, ' ') FROM sku_store.stock_history('products', 'shelf-0')
	END

my $shelf = start_shelf([$node], 'parts', '--outages', '--calls' => 0);
for (1 .. 6)
{
	await_orders($shelf, $node, 20);
	$node->stop('immediate');
	$node->start;
}
ok(finish_mix($shelf, 'across crashes')->{unanswered}, 'calls were cut off and repeated');
is(query($node, qq(SELECT * FROM sku_store.check_catalog('$_') WHERE severity = 'error')),
	'', "$_ is sound")
  for qw(products parts);

done_testing();
