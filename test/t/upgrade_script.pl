# Updating each released version gives the objects of a fresh install, and keeps grants.
use strict;
use warnings;

use Digest::SHA qw(sha256_hex);
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my %released = (
	'1.0--1.1' => '797cd36954a101baffa040ba15ade38e747f44830969f39c419ccd7732910acd',
	'1.0' => '1f1b9bb5e84c05713fb341deb62f91ab7bbd9687391c7a4946547d652ebeb115',
	'1.1' => '3d49424b2c263daf2233bef7e8f7d7c09ee8eae4878adb63a72147ad1427b86e',
);
is_deeply({ map { /--(.*)\.sql/ => sha256_hex(slurp_file($_)) } glob 'sql/released/*' },
	\%released, 'the scripts are as they were released');

my $node = start_node('main');
my $grants = <<~'END';
	GRANT EXECUTE ON FUNCTION sku_store.define_attr TO regress_app;
	GRANT EXECUTE ON FUNCTION sku_store.find TO regress_app WITH GRANT OPTION;
	REVOKE EXECUTE ON FUNCTION sku_store.find FROM PUBLIC;
	END
my $later_grants = <<~'END';
	REVOKE EXECUTE ON FUNCTION sku_store.stock_levels, sku_store.stock_history FROM PUBLIC;
	GRANT EXECUTE ON FUNCTION sku_store.stock_levels, sku_store.stock_history TO regress_app;
	END

# A dump has the grants that are not the extension's own.
sub description
{
	my ($database) = @_;
	my ($dump) = run_command([ 'pg_dump', '--schema-only', $node->connstr($database) ]);

	return [
		split(/\n/, $node->safe_psql($database, '\i test/upgrade/definitions.sql')),
		$dump =~ /^(?:GRANT|REVOKE) .*/mg
	];
}

query($node, "CREATE ROLE regress_app; $grants $later_grants");
my $fresh = description('postgres');

for my $version (sort grep { !/--/ } keys %released)
{
	my $database = "from_$version" =~ tr/./_/r;
	my $update = 'ALTER EXTENSION sku_store UPDATE;';

	query($node, "CREATE DATABASE $database");
	$node->safe_psql($database, "CREATE EXTENSION sku_store VERSION '$version'; $grants");
	$node->safe_psql($database,
		$version eq '1.0' ? "$update $later_grants" : "$later_grants $update");
	is_deeply(description($database), $fresh, "an updated $version equals a fresh install");
}

done_testing();
