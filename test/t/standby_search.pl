# A hot standby gives the primary's answers, from the same indexes.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $primary = start_node('primary', allows_streaming => 1);
query($primary, '\i test/fixtures/shop.sql');
query($primary, 'ALTER DATABASE postgres SET search_path = public, sku_store');
my $standby = start_standby($primary);

my $green =
  q('{"skus": {"$elemMatch": {"attrs.colour": "Green", "status": "in_stock"}}}');
my %searches = (
	page => qq(SELECT id, price FROM find('products', $green, '{"skus.price": -1}', 5)),
	count => "SELECT count_products('products', $green)",
	facets => "SELECT * FROM facets('products', $green)",
	range => "SELECT * FROM price_range('products', $green)",
	matches => "SELECT min(id) FROM products WHERE matches(doc, $green)");

sub check_standby
{
	my ($when, $count) = @_;

	$primary->wait_for_catchup($standby);
	is(query($standby, $searches{count}), $count, "the right count $when");
	is(query($standby, $searches{$_}), query($primary, $searches{$_}), "same $_ $when")
	  for sort keys %searches;
	return;
}

query($primary, <<'END');
INSERT INTO products (doc)
SELECT document('p' || n, variant(CASE WHEN n % 50 = 0 THEN 'green/m' ELSE 'red/s' END, n))
FROM generate_series(1, 5000) n;
VACUUM ANALYZE products;
END
check_standby('after a load', 100);
like(
	query($standby, qq(SELECT explain_find('products', $green, '{"skus.price": 1}'))),
	qr/products_(prices|terms)_idx/,
	'the standby uses an index');

query($primary, <<'END');
SELECT decrement_stock('products', 'p5000', 'green/m', 5);
DELETE FROM products WHERE id = 'p50';
END
check_standby('after changes', 98);

query($primary, 'VACUUM products');
check_standby('after a vacuum', 98);

query($primary, <<'END');
SELECT configure_catalog('products', '{"ledger": true}');
SELECT place_order('products', id, jsonb_build_array(
           jsonb_build_object('product_id', id, 'sku_id', 'red/s', 'quantity', 1)))
FROM unnest('{p1,p2}'::text[]) AS id;
CREATE ROLE seller;
GRANT SELECT, UPDATE ON products TO seller;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY browse ON products FOR SELECT USING (true);
CREATE POLICY own ON products FOR UPDATE USING (id = 'p1');
END
$primary->wait_for_catchup($standby);
is(query($standby, <<'END'), "p1|placed|2\np2||0", 'a seller reads only its own sales');
SET ROLE seller;
SELECT id, get_order('products', id) ->> 'state', (SELECT count(*) FROM stock_history('products', id))
FROM unnest('{p1,p2}'::text[]) AS id;
END

done_testing();
