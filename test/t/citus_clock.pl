# On Citus, the coordinator's clock looks after a distributed catalog.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Citus;
use SkuStore::Clock qw($shop hold sale eventually);
use SkuStore::Test;
use Test::More;

my ($coordinator, @workers) = start_cluster('shop');

query($coordinator, "CREATE EXTENSION sku_store; $shop SELECT distribute_catalog('products', 4)");
query($coordinator, hold('held', 'products', 'lost') =~ s/0\.5 s/0/r);
is(query($coordinator, q(SELECT outcome FROM decrement_stock('products', 'held', 'a'))),
	'ok', 'a sale gives back an overdue hold');
query($coordinator, q(SELECT increment_stock('products', 'held', 'a')));

for my $node ($coordinator, @workers)
{
	$node->append_conf('postgresql.conf', 'sku_store.clock = on');
	$node->reload;
}
query($coordinator, hold('held') . sale('sold', 1) . sale('ended', -1, 1));
eventually($coordinator, 'postgres', 'ended 1 20, held 1 20, sold 1 15',
	'holds and windows take effect');
unlike(slurp_file($_->logfile), qr/ERROR/, 'without an error on ' . $_->name)
  for $coordinator, @workers;

done_testing();
