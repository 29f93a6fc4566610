# The example checkouts, directly and through PgBouncer in transaction mode.
use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;
use Time::HiRes qw(usleep);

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

my ($pgbouncer) = grep { -x } map { "$_/pgbouncer" } split(/:/, $ENV{PATH}), '/usr/sbin';
my $pooler;

END
{
	local $? = 0;    # keeps the exit status
	$pooler->kill_kill if $pooler;
}

SKIP:
{
	skip 'PgBouncer is not installed', 1 unless $pgbouncer;

	my $dir = PostgreSQL::Test::Utils::tempdir_short();
	my ($host, $port) = ($node->host, $node->port);

	# Fewer connections than clients, so that sessions do change hands.
	append_to_file("$dir/pgbouncer.ini", <<~"END");
		[databases]
		postgres = host=$host port=$port user=$ENV{PGUSER}
		[pgbouncer]
		unix_socket_dir = $dir
		listen_port = $port
		auth_type = any
		pool_mode = transaction
		default_pool_size = 3
		logfile = $dir/log
		END
	$pooler = IPC::Run::start([ $pgbouncer, '--quiet', "$dir/pgbouncer.ini" ]);
	for (1 .. 10 * $PostgreSQL::Test::Utils::timeout_default)
	{
		last if -S "$dir/.s.PGSQL.$port";
		usleep(100_000);
	}

	local $ENV{PGHOST} = $dir;
	run_examples('it runs through PgBouncer');
	command_ok([ python(), 'test/checkout/mix.py', 'example_products', '--calls', 100 ],
		'and so does the random mix of all the calls');
}

done_testing();
