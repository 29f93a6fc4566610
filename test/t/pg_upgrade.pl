# A shop comes through pg_upgrade from an older major version whole.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Clock qw($shop hold eventually);
use SkuStore::Shop qw(open_shop shop_contents test_shop_copy);
use SkuStore::Test;
use Test::More;

my $old_install = $ENV{SKU_STORE_OLD_INSTALL}
  or plan skip_all => 'SKU_STORE_OLD_PG_CONFIG is not given';

my @checksums = (extra => ['--data-checksums']);
my $old = start_node('old', install_path => $old_install, @checksums);
open_shop($old);
my $contents = shop_contents($old, 'postgres');

# This one names C symbols that are gone.
query($old, 'CREATE DATABASE outdated');
$old->safe_psql('outdated', q(CREATE EXTENSION sku_store VERSION '1.1'));

# This one is stopped with its clock running.
query($old, 'CREATE DATABASE timed; ALTER DATABASE timed SET sku_store.clock = on');
$old->safe_psql('timed', "CREATE EXTENSION sku_store; $shop" . hold('held'));

# PostgreSQL 15.20 gives every column an option that 18.6, being older, cannot
# restore.  It versions stored composite values, and the shop has none.
$old->safe_psql($_, <<~'END') for qw(postgres outdated timed);
	UPDATE pg_attribute SET attoptions = NULL
	WHERE cardinality(attoptions) = 1 AND starts_with(attoptions[1], 'pg_attver=')
	END
$old->stop;

my $new = start_node('new', extension => 0, @checksums);
$new->stop;

# pg_upgrade leaves its scripts in the current directory.
chdir $new->basedir or die "could not change directory: $!";
my $upgraded = run_log(
	[
		'pg_upgrade', '--no-sync',
		'--old-bindir' => "$old_install/bin",
		'--old-datadir' => $old->data_dir,
		'--old-port' => $old->port,
		'--new-datadir' => $new->data_dir,
		'--new-port' => $new->port,
		'--socketdir' => $new->host
	]);
ok($upgraded, 'pg_upgrade')
  or die map { slurp_file($_) =~ /^pg_restore: error.*/msg }
  glob $new->data_dir . '/pg_upgrade_output.d/*/log/pg_upgrade_dump_*.log';

$new->start;
$new->safe_psql('timed', q(SELECT sku_store.listing('products')));
test_shop_copy($new, 'postgres', $contents, 'upgraded');
is($new->psql('outdated', 'ALTER EXTENSION sku_store UPDATE'), 0, 'the extension is updated later');
eventually($new, 'timed', 'ended 1 20, held 1 20, sold 1 20', 'the clock goes on');

done_testing();
