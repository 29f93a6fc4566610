# The example checkouts, directly and through PgBouncer in transaction mode.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Pooler qw(start_pooler);
use SkuStore::Test;
use Test::More;

my $node = start_node('main');
my %examples = (Python => [ python(), 'examples/checkout.py' ]);
my $story = <<~'END';
	Ann holds: ok
	Ann pays: payment declined
	Bob saw an old price: price_changed: mug-1 costs 12, 3 left
	Bob holds: ok
	Bob wants four: insufficient_stock: mug-1 costs 12, 2 left
	Bob wants two: ok
	Bob pays: sold for 24.00
	Bob's parcel leaves: ok
	One broke: ok
	Bob's bill: sold for 12.00
	Cy holds: insufficient_stock: mug-1 costs 12, 1 left
	END

SKIP:
{
	skip 'node-postgres is not installed', 1 unless -d 'examples/node_modules/pg';
	$examples{Node} = [ 'node', 'examples/checkout.mjs' ];
}

sub run_examples
{
	my ($name, $preparation) = @_;

	for my $language (sort keys %examples)
	{
		query($node, $preparation) if $preparation;
		command_like($examples{$language}, qr/\A\Q$story\E\z/, "$language: $name");
	}
	return;
}

local $ENV{PGHOST} = $node->host;
local $ENV{PGPORT} = $node->port;
local $ENV{PGUSER} = query($node, 'SELECT current_user');
local $ENV{PGDATABASE} = 'postgres';
run_examples('the example runs');

# The first two writes of a run lose their connection and fail to serialize.
query(
	$node, q{
	CREATE SEQUENCE writes;
	CREATE FUNCTION mishap() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
		CASE nextval('writes')
			WHEN 1 THEN PERFORM pg_terminate_backend(pg_backend_pid());
			WHEN 2 THEN RAISE serialization_failure;
			ELSE NULL;
		END CASE;
		RETURN NULL;
	END $$;
	CREATE TRIGGER mishap AFTER UPDATE ON example_products_orders
	EXECUTE FUNCTION mishap();
});
run_examples('it retries', 'ALTER SEQUENCE writes RESTART');

SKIP:
{
	# Fewer connections than clients, so that sessions do change hands.
	my $dir = start_pooler($node, 3) or skip 'PgBouncer is not installed', 1;

	local $ENV{PGHOST} = $dir;
	run_examples('it runs through PgBouncer');
	command_ok([ python(), 'test/checkout/mix.py', 'example_products', '--calls', 100 ],
		'and so does the random mix of all the calls');
}

done_testing();
