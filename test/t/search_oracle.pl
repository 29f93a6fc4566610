# Indexed plans, a sequential scan and an independent oracle give the same answers.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $node = start_node('main');
# Each version of PostgreSQL gets other filters.
my $seed = 3 * ($node->pg_version->major - 15);
my %runs = (
	plain => [ 500, '--seed=' . ($seed + 1) ],
	'row-level security' => [ 150, '--seed=' . ($seed + 3), '--rounds=5', '--policy' ],
	partitioned => [ 150, '--seed=' . ($seed + 2), '--rounds=5', '--partitions=3' ]);

for my $name (sort keys %runs)
{
	my ($filters, @options) = @{ $runs{$name} };

	$node->command_checks_all(
		[ python(), 'test/search/check.py', "--filters=$filters", @options ],
		0, [qr/^$filters filters .* \d{3,} listings, [1-9]\d* corrections, \d{2,} choices, \d{3,} GIN and \d{3,} GiST .* 0 wrong$/],
		[qr/^$/], $name);
}

done_testing();
