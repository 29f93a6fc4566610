# The clock changes nothing in a copy, and checkout does without it when it has no slot.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Clock qw($shop overdue hold sale eventually state_of);
use SkuStore::Test;
use Test::More;

my ($before, $after) = ('ended 1 15, held 0 20, sold 1 20', 'ended 1 20, held 1 20, sold 1 20');
my $listing = q(SELECT sku_store.listing('products'));
my $findings = q(SELECT problem FROM sku_store.check_catalog('products'));

my $primary = start_node('primary', allows_streaming => 'logical', conf => <<~'END');
	sku_store.clock = on
	max_worker_processes = 0
	END
query($primary, $shop . overdue('basket'));
query($primary, 'CREATE PUBLICATION shop FOR TABLE products, products_orders');

my $standby = start_standby($primary);
$standby->append_conf('postgresql.conf', 'max_worker_processes = 1');
$standby->append_conf('postgresql.conf', 'max_logical_replication_workers = 0');
$standby->restart;
query($standby, $listing);

my $copy = start_node('copy', conf => 'sku_store.clock = on');
my $source = $primary->connstr('postgres') =~ s/'/''/gr;
query($copy, <<~"END");
	SELECT sku_store.create_catalog('products');
	CREATE SUBSCRIPTION shop CONNECTION '$source' PUBLICATION shop;
	CREATE DATABASE restored;
	END
my $dump = $copy->basedir . '/dump.sql';
$primary->command_ok([ 'pg_dump', '-f', $dump, 'postgres' ], 'pg_dump');
$copy->command_ok([ 'psql', '-X', '-q', '-f', $dump, 'restored' ], 'restore');
$copy->wait_for_subscription_sync;

# Once this catalog of the subscriber's own is done, the clock has been there.
query($copy, <<~'END' . hold('own', 'own') . $listing);
	SELECT sku_store.create_catalog('own');
	SELECT sku_store.put_product('own',
	    '{"_id": "own", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 1}]}');
	END
ok($copy->poll_query_until('postgres', q(SELECT state = 'expired' FROM own_orders)),
	'a subscriber looks after its own catalogs');
is(state_of($copy, 'postgres'), $before, 'and leaves alone those it subscribes to');
is(state_of($copy, 'restored'), $before, 'a restore changes nothing');
is(state_of($standby, 'postgres'), $before, 'nor does a standby');
unlike(slurp_file($standby->logfile), qr/ERROR|sku_store clock/, 'which does not try');

query($copy, "DROP SUBSCRIPTION shop; $listing");
$copy->safe_psql('restored', $listing);
$standby->promote;
query($standby, $listing);

is(query($primary, $findings), <<~'END' =~ s/\n\z//r, 'check_catalog tells of a missing worker');
	SKU codes that several products have: 1, such as "a" (ended and sold)
	the clock has no background worker, so listings fall behind
	holds past their time: 1
	products whose sale should have started or ended: 1
	END

eventually($copy, 'postgres', $after, 'a subscriber takes over');
eventually($copy, 'restored', $after, 'a restored shop goes on from its first call');
eventually($standby, 'postgres', $after, 'so does a promoted standby');
query($standby, hold('sold'));
eventually($standby, 'postgres', $after, 'for which one slot is enough');

done_testing();
