
=pod

=head1 NAME

SkuStore::Checkout - runs test/checkout/mix.py from a TAP test

=head1 SYNOPSIS

  my $mix = start_mix([$node], 'products', '--outages');
  await_orders($mix, $node, 50);
  $node->stop('immediate');
  $node->start;
  finish_mix($mix, 'across a crash');

=head1 DESCRIPTION

The mix connects to the first of the nodes that takes writes, and runs until
C<finish_mix>, which tests its audit and returns its count of each answer.

=cut

package SkuStore::Checkout;

use strict;
use warnings;

use Exporter 'import';
use IPC::Run;
use JSON::PP;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

## no critic (ProhibitAutomaticExportation)
our @EXPORT = qw(start_mix await_orders finish_mix);
## use critic

my @mixes;

END
{
	local $? = 0;    # keeps the exit status
	$_->{process}->kill_kill for grep { !-e $_->{stop_file} } @mixes;
}

sub start_mix
{
	my ($nodes, $catalog, @options) = @_;
	my $mix = {
		catalog => $catalog,
		stop_file => PostgreSQL::Test::Utils::tempdir() . '/stop'
	};

	local $ENV{PGHOST} = join ',', map { $_->host } @$nodes;
	local $ENV{PGPORT} = join ',', map { $_->port } @$nodes;
	local $ENV{PGDATABASE} = 'postgres';
	local $ENV{PGTARGETSESSIONATTRS} = 'read-write';
	push @mixes, $mix;
	$mix->{process} = IPC::Run::start(
		[
			python(), 'test/checkout/mix.py', $catalog,
			'--seed' => scalar @mixes,
			'--until' => $mix->{stop_file},
			@options
		],
		'>' => \$mix->{out},
		'2>' => \$mix->{err});
	return $mix;
}

# Returns early if the mix has failed, which finish_mix then reports.
sub await_orders
{
	my ($mix, $node, $more) = @_;
	my $table = query($node, "SELECT sku_store.companion('$mix->{catalog}', 'orders')");
	my $count = "SELECT count(*) FROM $table";
	my $goal = $more + query($node, $count);
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

	while ($mix->{process}->pumpable && query($node, "SELECT pg_sleep(0.05); $count") < $goal)
	{
		$mix->{process}->pump_nb;
		die "the mix places no orders\n" if time > $deadline;
	}
	return;
}

sub finish_mix
{
	my ($mix, $name) = @_;

	append_to_file($mix->{stop_file}, '');
	if (!ok($mix->{process}->finish, "$name: the books match the stock"))
	{
		diag $mix->{err};
		return {};
	}
	note $mix->{out};
	return decode_json($mix->{out});
}

1;
