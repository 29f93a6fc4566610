# A backend's memory is flat over many calls.  SKU_STORE_CALLS sets how many.
use strict;
use warnings;

use List::Util qw(min);
use SkuStore::Test;
use Test::More;

# Each is run with a new n in every round, so that no cache can hide behind its hits.
my @calls = (
	q(normalize_attrs(jsonb_build_object('Colour', repeat(' ', n % 500) || 'Black'))),
	q(put_product('products', product || jsonb_build_object('n', n))),
	q(update_one('products', '{"_id": "p"}', format('{"$set": {"m": %s}}', n)::jsonb)),
	q(update_many('products', '{"skus.sku_id": "a"}', '{"$inc": {"skus.$.price": 1}}')),
	q(decrement_stock('products', 'p', 'a')),
	q(increment_stock('products', 'p', 'a', 1, 'r' || n)),
	q(place_order('products', 'o' || n, lines, '1 hour')),
	q(cancel_order('products', 'o' || n)),
	q(get_order('products', 'o' || n)),
	q(matches(product, jsonb_build_object('skus.attrs.color', 'unknown' || n % 500))),
	q(find('products', jsonb_build_object('skus.price', n), '{"skus.price": 1}')),
	q(count_products('products', jsonb_build_object('brand', n))),
	q(facets('products')),
	q(sku_options(product)),
	q(import('products', product::text)),
	q(export('products', 'csv')));
my $warm_up = 500;
my $spans = 4;
my $rounds = int(($ENV{SKU_STORE_CALLS} // 16_000) / @calls / $spans);

my $node = start_node('main');
query($node, <<~"END");
	SELECT sku_store.define_attr('color', '{black}', 'Colour');
	SELECT sku_store.create_catalog('products', notify => true);
	CREATE PROCEDURE work(first int, last int) LANGUAGE plpgsql AS \$\$
	DECLARE
	    product jsonb := '{"_id": "p", "skus": [
	        {"sku_id": "a", "attrs": {"color": "black"}, "price": 1, "stock": 9,
	         "status": "in_stock"}]}';
	    lines jsonb := '[{"product_id": "p", "sku_id": "a", "quantity": 1}]';
	BEGIN
	    FOR n IN first .. last LOOP
	        @{[ map { "PERFORM sku_store.$_;" } @calls ]}
	        BEGIN
	            PERFORM sku_store.put_product('products', jsonb_build_object('_id', n));
	        EXCEPTION WHEN check_violation THEN
	        END;
	        COMMIT;
	    END LOOP;
	END \$\$;
	CREATE FUNCTION used() RETURNS numeric
	    RETURN (SELECT sum(used_bytes) FROM pg_backend_memory_contexts);
	END

my @ends = map { $warm_up + $_ * $rounds } 0 .. $spans;
my @used = split /\n/, query($node,
	join '', "CALL work(1, $warm_up); SELECT used();",
	map { "CALL work($ends[$_ - 1] + 1, $ends[$_]); SELECT used();" } 1 .. $spans);
note "bytes in use after @ends rounds: @used";

# PostgreSQL enlarges some buffers once, but a leak takes 16 bytes in every round.
cmp_ok(min(map { $used[$_] - $used[ $_ - 1 ] } 1 .. $spans),
	'<', 8 * $rounds, 'memory does not keep growing');
cmp_ok($used[-1] - $used[0], '<', 1_000_000, 'nor does it jump');

# Within one query, the calls for its rows must not add up either.
my $growth = query($node, <<~'END');
	SELECT max(bytes) - min(bytes), count(*) FILTER (WHERE matched)
	FROM products, generate_series(1, 20000) AS n,
	     sku_store.matches(doc, format('{"skus.price": {"$ne": -%s}}', n)::jsonb) AS matched,
	     LATERAL (SELECT CASE WHEN n IN (1000, 20000) THEN used() END) AS used (bytes)
	END
my ($bytes, $matched) = split /\|/, $growth;
is($matched, 20_000, 'one query makes many calls');
cmp_ok($bytes, '<', 100_000, 'memory is flat within it');

done_testing();
