# statement_timeout stops every long call at once, and the session is none the worse.
#
# A call that ignores interrupts still ends with the timeout's error, only later.  So this
# looks at the CPU time of the backend, which other work on the machine does not add to.
use strict;
use warnings;

use POSIX qw(sysconf _SC_CLK_TCK);
use SkuStore::Calls qw(calls open_catalog round inputs);
use SkuStore::Test;
use Test::More;

plan skip_all => 'needs /proc' if !-e '/proc/self/stat';

my $timeout = '100ms';
my $max_cpu_seconds = $ENV{ASAN_OPTIONS} ? 2 : 0.5;

my $node = start_node('main');
query($node, open_catalog('products') . <<~'END');
	CREATE FUNCTION cpu_ticks() RETURNS int
	RETURN (SELECT field[12]::int + field[13]::int
	        FROM string_to_array(split_part(pg_read_file('/proc/self/stat'), ') ', -1), ' ') AS field);

	-- Matching this filter against this one product takes many seconds, as does reading
	-- either file's one product, in loops that never enter the executor.
	CREATE TABLE long_inputs AS
	SELECT doc, filter, jsonb_build_array(filter) AS array_filters,
	       jsonb_build_object('filter', filter) AS request,
	       '{"_id": "j", "list": [' || repeat('1,', 15000000) AS jsonl,
	       convert_to(E'product_id,sku_id,price,stock\n' || repeat(E'c,a,1,1\n', 3000000), 'UTF8') AS csv
	FROM (SELECT doc || jsonb_build_object('list', ARRAY(SELECT generate_series(1, 50000)))
	      FROM products WHERE id = 'p') AS product (doc),
	     (SELECT jsonb_build_object('$or', jsonb_agg(
	          jsonb_build_object('list', jsonb_build_object('$lt', -n))))
	      FROM generate_series(1, 4000) AS n) AS filter (filter);
	SELECT sku_store.put_product(sku_store.create_catalog('long_products'), doc) FROM long_inputs;
	END

my $state = <<~'END';
	SELECT ARRAY(SELECT (id, version) FROM :catalog ORDER BY id),
	       ARRAY(SELECT o FROM sku_store.attr_options AS o);
	END

# The SET shares the call's transaction, so that no other statement can time out.
sub is_stopped
{
	my ($catalog, $variables, $sql) = @_;
	my (undef, $stdout, $stderr) = $node->psql(
		'postgres', <<~"END",
			\\set catalog $catalog
			$variables$state SELECT cpu_ticks() AS start \\gset
			SET statement_timeout = '$timeout' \\; $sql
			SELECT cpu_ticks() - :start; $state
			END
		on_error_stop => 0,
		timeout => $PostgreSQL::Test::Utils::timeout_default);
	my ($before, $ticks, $after) = (split /\n/, $stdout)[ 0, -2, -1 ];

	like($stderr, qr/canceling statement due to statement timeout/, "stopped: $sql") or return;
	cmp_ok($ticks / sysconf(_SC_CLK_TCK), '<', $max_cpu_seconds, "at once: $sql");
	is($after, $before, 'and changed nothing');
	return;
}

is_stopped('long_products', '', s/:'(?!catalog)(\w+)'/(SELECT $1 FROM long_inputs)/gr)
  for map { $_->{sql} } grep { $_->{kind} eq 'computes' } calls();
is_stopped('products', '', <<~'END');
	SELECT sku_store.matches(jsonb_build_object('a', repeat('a', 5001)),
	                         '{"a": {"$regex": "^(a*)(a*)(a*)(a*)\\1\\2\\3\\4$"}}');
	END

# These fail if a call holds interrupts off while it waits, or catches the error and goes on.
my $holder = $node->background_psql('postgres');
for my $call (calls())
{
	if ($call->{kind} eq 'waits')
	{
		$holder->query_safe(<<~'END');
			BEGIN;
			SELECT FROM products FOR UPDATE;
			SELECT FROM products_orders FOR UPDATE;
			LOCK sku_store.vocabulary_terms IN SHARE MODE;
			END
		is_stopped('products', inputs(1, $call), $call->{sql});
		$holder->query_safe('ROLLBACK');
	}
	query($node, "\\set catalog products\n" . round(1, $call));
}
$holder->quit;

done_testing();
