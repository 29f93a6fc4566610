
=pod

=head1 NAME

SkuStore::Test - what the TAP tests share

=head1 SYNOPSIS

  use SkuStore::Test;

  my $node = start_node('main', allows_streaming => 1, conf => 'fsync = on');
  is(query($node, 'SELECT 1'), '1');
  like(error_of($node, 'SELECT 1 / 0'), qr/22012/);

=head1 DESCRIPTION

Tests run at the top of a copy of the checkout, never as root.

=over

=item start_node(name, options)

Starts a UTF-8 cluster with the extension in its database C<postgres>.  C<conf>
is text for postgresql.conf, C<< extension => 0 >> leaves the extension out, and
C<install_path> picks other programs.  The other options go to C<init> of
PostgreSQL::Test::Cluster.

=item start_standby(primary)

Starts a streaming standby from a new backup of the primary.

=item query(node, sql)

The output of SQL that must succeed in database C<postgres>.

=item error_of(node, sql)

What the SQL prints on standard error, SQLSTATE included.

=item python()

The interpreter that has psycopg: C<$PYTHON3>, or else the system's.

=back

=head1 ENVIRONMENT

C<make test SKU_STORE_OLD_PG_CONFIG=...> also installs the extension into a copy
of that older PostgreSQL, and sets C<SKU_STORE_OLD_INSTALL> to the directory above
its C<bin>.  A test of pg_upgrade passes that as C<install_path>, and skips without
it.  PostgreSQL 18 turns data checksums on by default, so give both clusters
C<< extra => ['--data-checksums'] >>.

=cut

package SkuStore::Test;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Cluster;

## no critic (ProhibitAutomaticExportation)
our @EXPORT = qw(start_node start_standby query error_of python);
## use critic

# Given a new cluster to copy, this spares the node its initdb.  PostgreSQL's own
# modules can do that only from version 17 on.
sub init_node
{
	my ($node, $new_cluster, %options) = @_;
	my $run = \&PostgreSQL::Test::Utils::system_or_bail;

	no warnings 'redefine';    ## no critic (ProhibitNoWarnings)
	local *PostgreSQL::Test::Utils::system_or_bail = sub {
		$run->($new_cluster && $_[0] eq 'initdb' ? ('cp', '-Rp', $new_cluster, $node->data_dir) : @_);
	};
	$node->init(%options);
	return;
}

sub start_node
{
	my ($name, %options) = @_;
	my $conf = delete $options{conf} // '';
	my $extension = delete $options{extension} // 1;
	my $install_path = delete $options{install_path};
	my $node = PostgreSQL::Test::Cluster->new($name,
		$install_path ? (install_path => $install_path) : ());

	init_node($node, $install_path || $options{extra} ? undef : $ENV{SKU_STORE_NEW_CLUSTER},
		%options, extra => [ '--encoding=UTF8', '--no-locale', @{ $options{extra} // [] } ]);

	# The defaults log every statement, and leave a primary 1 MB and 10 clients.
	$node->append_conf('postgresql.conf', <<~"END");
		log_statement = none
		shared_buffers = 64MB
		max_connections = 50
		$conf
		END
	$node->start;
	query($node, 'CREATE EXTENSION sku_store') if $extension;
	return $node;
}

sub start_standby
{
	my ($primary) = @_;
	my $standby = PostgreSQL::Test::Cluster->new('standby');

	$primary->backup('base');
	$standby->init_from_backup($primary, 'base', has_streaming => 1);
	$standby->start;
	return $standby;
}

sub query
{
	my ($node, $sql) = @_;

	return $node->safe_psql('postgres', $sql);
}

sub error_of
{
	my ($node, $sql) = @_;
	my (undef, undef, $stderr) =
	  $node->psql('postgres', "\\set VERBOSITY verbose\n$sql");

	return $stderr;
}

sub python
{
	return $ENV{PYTHON3} // (-x '/usr/bin/python3' ? '/usr/bin/python3' : 'python3');
}

1;
