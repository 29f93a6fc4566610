# The manual's shell commands move a file in and out, and apply counts, for a role that is no superuser.
# The demo takes a file too.
use strict;
use warnings;

use File::Spec;
use IPC::Run;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my ($import, $export) = slurp_file('docs/files.md') =~ /^```sh\n(.*?)^```$/msg;
my $folder = PostgreSQL::Test::Utils::tempdir();
my $node = start_node('files');

query($node, <<~'END');
	CREATE ROLE regress_manager LOGIN;
	SELECT sku_store.create_catalog('products');
	GRANT SELECT, INSERT, UPDATE ON products TO regress_manager;
	GRANT EXECUTE ON FUNCTION sku_store.define_attr, sku_store.define_value
	    TO regress_manager;
	END
local $ENV{DATABASE_URL} = $node->connstr('postgres') . ' user=regress_manager';

sub shell
{
	my ($command) = @_;
	my $output;
	my $succeeded =
	  IPC::Run::run([ 'sh', '-c', "cd '$folder' && $command" ], '>&', \$output);

	return $succeeded ? $output : "failed: $output";
}

append_to_file("$folder/products.csv",
	"id;name;sku;颜色;price;stock\r\nmug;=1+1 \\ é;007;黑色;4,50;3\r\n");
like(shell($import), qr/"created": 1,/, 'a local file is imported');

is(shell($export), '', 'the catalog is exported');
is( slurp_file("$folder/export.csv"),
	"\xEF\xBB\xBFproduct_id,name,sku_id,attrs.color,price,stock,status\n"
	  . qq{mug,"'=1+1 \\ é","'007",黑色,4.50,3,in_stock\n},
	'the file has what a spreadsheet needs');
like(shell("mv export.csv products.csv && $import"),
	qr/"unchanged": 1,/, 'the export imports as the same product');

append_to_file("$folder/products.csv", "jug,Jug,j,Red,free,1,\n");
like(
	shell($import),
	qr/^failed: .*Line 3, product "jug"/s,
	'a bad file fails the command');

my ($feed) = slurp_file('docs/counts.md') =~ /^```sh\n(.*?)^```$/ms;
my $levels = q{SELECT stock, held FROM sku_store.stock_levels('products')};

query($node, q{SELECT sku_store.configure_catalog('products', '{"ledger": true}')});
local $ENV{COUNTED_AT} = query($node, 'SELECT now()');
append_to_file("$folder/counts.csv", "SKU;Stock\r\n007;9\r\n");
query($node, <<~'END');
	SELECT sku_store.decrement_stock('products', 'mug', '007');
	SELECT sku_store.place_order('products', 'o',
	    '[{"product_id": "mug", "sku_id": "007", "quantity": 2}]', '1 hour');
	END
like(shell("DRY_RUN=true; $feed"), qr/stock 0 becomes 6/, 'a dry run shows the change');
is(query($node, $levels), '0|2', 'and does not make it');
like(shell($feed), qr/"updated": 1,/, "a warehouse's file is applied");
is(query($node, $levels), '6|2', 'less what was sold since, and what is held');

is(query($node, 'SELECT count(*) FROM pg_largeobject_metadata'),
	'0', 'no large object is left behind');

append_to_file("$folder/uncounted.csv", "id,name,price\nmug,Mug,9\n");
query($node, "CREATE DATABASE $_") for qw(refused accepted);
local $ENV{PGPORT} = $node->port;
my $demo = python() . ' -B ' . File::Spec->rel2abs('scripts/demo.py') . ' --file uncounted.csv';

like(shell("PGDATABASE=refused $demo"), qr/^failed: .*"untracked": true.*OPTIONS=/s,
	'the demo says how to follow a hint');
like(shell(qq(PGDATABASE=accepted $demo --options '{"untracked": true}')), qr/9\.00 +Mug/,
	'and passes the options on');

done_testing();
