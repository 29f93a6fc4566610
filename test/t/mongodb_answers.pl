# Filters and updates give the answers that were recorded from a real MongoDB.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my $node = start_node('main');

for my $case ([ matches => 1200 ], [ find => 1200 ], [ updates => 900 ],
	[ patterns => 600 ], [ extended => 400 ])
{
	my ($what, $count) = @$case;

	$node->command_checks_all(
		[ python(), 'test/mongodb/replay.py', $what ],
		0, [qr/^$count of $count agree$/],
		[qr/^$/], $what);
}

done_testing();
