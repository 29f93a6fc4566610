# A shop comes back whole from each kind of dump.
use strict;
use warnings;

use SkuStore::Shop qw(open_shop shop_contents test_shop_copy);
use SkuStore::Test;
use Test::More;

my $node = start_node('main');
open_shop($node);
my $contents = shop_contents($node, 'postgres');
my $dump = $node->basedir . '/dump';

query($node, "CREATE DATABASE $_") for qw(plain parallel);

$node->command_ok([ 'pg_dump', '-f', "$dump.sql", 'postgres' ], 'plain dump');
$node->command_ok(
	[ 'psql', '-Xq', '-v', 'ON_ERROR_STOP=1', '-1', '-f', "$dump.sql", 'plain' ],
	'psql restores it');
test_shop_copy($node, 'plain', $contents, 'plain dump');

$node->command_ok([ 'pg_dump', '-Fd', '-j2', '-f', $dump, 'postgres' ],
	'directory dump');
$node->command_ok([ 'pg_restore', '-e', '-j4', '-d', 'parallel', $dump ],
	'pg_restore -j4 restores it');
test_shop_copy($node, 'parallel', $contents, 'parallel restore');

# pg_restore cannot clean away any partitioned table that has a primary key.
$node->safe_psql('parallel', q(SELECT sku_store.drop_catalog('parted')));
$node->command_ok(
	[ 'pg_restore', '-e', '--clean', '--if-exists', '-d', 'parallel', $dump ],
	'pg_restore --clean gets past the guards');
test_shop_copy($node, 'parallel', $contents, 'restore over a used shop');

query($node, <<~'END');
	CREATE ROLE regress_owner;
	CREATE DATABASE owned OWNER regress_owner;
	\c owned
	CREATE EXTENSION sku_store;
	SELECT sku_store.define_attr('color', '{black}', 'Couleur');
	SET ROLE regress_owner;
	SELECT sku_store.create_catalog('products');
	END
$node->command_like([ 'pg_dump', '--role=regress_owner', 'owned' ],
	qr/Couleur/, 'an ordinary owner can dump the vocabulary');

done_testing();
