# Neither a catalog's name nor the caller's search_path changes what a call does.
use strict;
use warnings;

use SkuStore::Calls qw(calls open_catalog round);
use SkuStore::Test;
use Test::More;

my $node = start_node('main');
my $databases = 0;

sub every_call
{
	my ($catalog, $setup) = @_;
	my $database = 'shop' . ++$databases;

	query($node, "CREATE DATABASE $database TEMPLATE postgres");
	my (undef, $stdout, $stderr) = $node->psql($database,
		"$setup\n" . open_catalog($catalog) . round(1, calls()) . "SELECT sku_store.drop_catalog(:'catalog');");
	return $stdout . $stderr;
}

my $expected = every_call('public.products', '');
unlike($expected, qr/ERROR|WARNING/, 'every call works');

is(every_call($_, 'CREATE SCHEMA "Odd. Schema";'), $expected, "catalog $_")
  for '"Products"', q("it's ""50%s"" $1 \\"), 'p' x 63, '商' x 21, '"order"', 'doc',
  '"Odd. Schema"."a.b"';

is(every_call('public.products', q(SET search_path = '';)),
	$expected, 'an empty search_path');
is(every_call('public.products', '\i test/fixtures/traps.sql'),
	$expected, 'a search_path and a pg_temp full of traps');
like(every_call('public.products', "\\i test/fixtures/traps.sql\nSELECT 1 = 1;"),
	qr/trapped in int4eq/, 'the traps do go off');

done_testing();
