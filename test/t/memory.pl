# A backend's memory is flat over many calls.  SKU_STORE_ROUNDS sets how often each is made.
use strict;
use warnings;

use List::Util qw(min);
use SkuStore::Calls qw(calls open_catalog round);
use SkuStore::Test;
use Test::More;

my $spans = 4;

my $node = start_node('main', conf => 'autovacuum = off');
query($node, open_catalog('products') . <<~'END');
	CREATE FUNCTION used(left_out text = '^$') RETURNS numeric
	    RETURN (SELECT sum(used_bytes) FROM pg_backend_memory_contexts WHERE name !~ left_out);
	CREATE PROCEDURE miss(n int) LANGUAGE plpgsql AS $$
	BEGIN
	    PERFORM sku_store.normalize_attrs(jsonb_build_object('Colour', repeat(' ', n % 40) || 'Black'));
	    PERFORM sku_store.count_products('products', jsonb_build_object('skus.attrs.color', 'x' || n % 40));
	    PERFORM sku_store.put_product('products', jsonb_build_object('_id', n));
	EXCEPTION WHEN check_violation THEN
	END $$;
	END

# Makes the calls for one span to warm up, and then for each of the others.
sub is_flat
{
	my ($name, $rounds, $left_out, @calls) = @_;
	my $script = "\\set catalog products\n";

	for my $span (0 .. $spans)
	{
		$script .= round($_, @calls) . "CALL miss($_);\n"
		  for $span * $rounds + 1 .. ($span + 1) * $rounds;
		$script .= "SELECT 'used', used('$left_out');\n";
	}
	my @used = query($node, $script) =~ /^used\|(\d+)$/mg;
	note "$name: bytes in use after every $rounds rounds: @used";

	# PostgreSQL enlarges some buffers once, but a leak takes 16 bytes in every round.
	cmp_ok(min(map { $used[$_] - $used[ $_ - 1 ] } 1 .. $spans),
		'<', 8 * $rounds, "$name: memory does not keep growing");
	cmp_ok($used[-1] - $used[0], '<', 1_000_000, "$name: nor does it jump");
	return;
}

my $rounds = ($ENV{SKU_STORE_ROUNDS} // 160) / $spans;
is_flat('daily calls', int $rounds, '^$', grep { !$_->{rare} } calls());

# Each definition leaves PostgreSQL's caches more names to remember, and plans a wider row.
is_flat('definitions', int $rounds / 20, '^Cache|^PgStat|plan$', grep { $_->{rare} } calls());

# Within one query, the calls for its rows must not add up either.
my $growth = query($node, <<~'END');
	SELECT max(bytes) - min(bytes), count(*) FILTER (WHERE matched)
	FROM (SELECT doc FROM products WHERE id = 'p') AS product, generate_series(1, 20000) AS n,
	     sku_store.matches(doc, format('{"skus.price": {"$ne": -%s}}', n)::jsonb) AS matched,
	     LATERAL (SELECT CASE WHEN n IN (1000, 20000) THEN used() END) AS used (bytes)
	END
my ($bytes, $matched) = split /\|/, $growth;
is($matched, 20_000, 'one query makes many calls');
cmp_ok($bytes, '<', 100_000, 'memory is flat within it');

done_testing();
