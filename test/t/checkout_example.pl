# The example checkout, directly and through PgBouncer in transaction mode.
use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;
use Time::HiRes qw(usleep);

my $node = start_node('main');
my @example = (python(), 'examples/checkout.py');
my $story = qr/\AAnn:\ payment\ declined\nBob:\ sold\nBob\ again:\ sold\n
			   Cy:\ mug-1:\ insufficient_stock\n\z/x;

local $ENV{PGDATABASE} = 'postgres';
$node->command_like(\@example, $story, 'the example runs');

# The first two writes of the next run lose their connection and fail to serialize.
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
$node->command_like(\@example, $story, 'it retries');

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
	my $user = query($node, 'SELECT current_user');
	my ($host, $port) = ($node->host, $node->port);

	# Fewer connections than clients, so that sessions do change hands.
	append_to_file("$dir/pgbouncer.ini", <<~"END");
		[databases]
		postgres = host=$host port=$port user=$user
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
	local $ENV{PGPORT} = $port;
	command_like(\@example, $story, 'the example runs through PgBouncer');
	command_ok([ python(), 'test/checkout/mix.py', 'example_products', '--calls', 100 ],
		'and so does the random mix of all the calls');
}

done_testing();
