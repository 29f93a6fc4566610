
=pod

=head1 NAME

SkuStore::Release - runs a database on an earlier release

=head1 DESCRIPTION

C<scripts/run_tests> builds the library of each line of F<test/upgrade/releases> from
the git history, into the directory C<$SKU_STORE_RELEASES>.  Tests share one installation,
so a database changes its library by naming another file in its functions.

=over

=item require_releases()

The versions, oldest first.  Skips the test if they have not been built.

=item create_release(version, database, nodes)

Creates that version of the extension on the first node.  Later sessions on all the nodes
run its library.

=item install_new_library(database, nodes)

Later sessions run the present library, as after C<make install>.

=back

=cut

package SkuStore::Release;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils;
use Test::More;

## no critic (ProhibitAutomaticExportation)
our @EXPORT = qw(require_releases create_release install_new_library);
## use critic

sub require_releases
{
	plan skip_all => 'the earlier releases can be built only in a git checkout with its history'
	  unless $ENV{SKU_STORE_RELEASES};
	return slurp_file('test/upgrade/releases') =~ /^\S+/mg;
}

sub use_library
{
	my ($file, $database, @nodes) = @_;

	$_->safe_psql($database, <<~"END") for @nodes;
		UPDATE pg_proc SET probin = '$file'
		WHERE pronamespace = 'sku_store'::regnamespace AND probin IS NOT NULL
		END
	return;
}

sub create_release
{
	my ($version, $database, @nodes) = @_;

	$nodes[0]->safe_psql($database, "CREATE EXTENSION sku_store VERSION '$version'");
	return use_library("$ENV{SKU_STORE_RELEASES}/$version.so", $database, @nodes);
}

sub install_new_library
{
	return use_library('$libdir/sku_store', @_);
}

1;
