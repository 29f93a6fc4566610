# Streaming and logical replicas stay right while the vocabulary grows.
use strict;
use warnings;

use SkuStore::Shop qw(open_shop shop_contents test_shop_copy);
use SkuStore::Test;
use Test::More;

my $primary = start_node('primary', allows_streaming => 'logical');
open_shop($primary);

my $standby = start_standby($primary);

# The steps of docs/operations.md: the vocabulary is copied before the catalog.
my $subscriber = start_node('subscriber');
my $source = $primary->connstr('postgres');
query($primary, <<~'END');
	CREATE PUBLICATION shop
	    FOR TABLE sku_store.vocabulary_terms, sku_store.vocabulary_spellings;
	END
query($subscriber, <<~"END");
	SELECT sku_store.create_catalog('articles', max_skus => 20);
	ALTER TABLE articles RENAME TO products;
	CREATE SUBSCRIPTION shop CONNECTION '@{[ $source =~ s/'/''/gr ]}' PUBLICATION shop;
	END
$subscriber->wait_for_subscription_sync($primary, 'shop');
query($primary,
	'ALTER PUBLICATION shop ADD TABLE products, articles_orders, articles_requests');
query($subscriber, 'ALTER SUBSCRIPTION shop REFRESH PUBLICATION');
$subscriber->wait_for_subscription_sync($primary, 'shop');

# Sessions that have cached the old vocabulary, and a plan that rests on it.
my $filter = '{"skus.attrs.color": "rouge"}';
my %sessions;
for my $replica ($standby, $subscriber)
{
	my $session = $sessions{ $replica->name } = $replica->background_psql('postgres');
	is( $session->query_safe(
			"PREPARE red AS SELECT count(*) FROM products
			 WHERE sku_store.matches(doc, '$filter'); EXECUTE red"),
		'0',
		$replica->name . ': an undefined value matches nothing');
}

query($primary, <<~'END');
	BEGIN;
	SELECT sku_store.define_value('color', 'red', 'Red', '{rouge}', before => 'black');
	SELECT sku_store.define_attr('fit', '{slim}');
	SELECT sku_store.put_product('products', '{"_id": "new", "skus": [{"sku_id": "a",
	    "attrs": {"color": "Rouge", "fit": "slim"}, "price": 5, "stock": 1}]}');
	COMMIT;
	SELECT sku_store.retire_value('size', 's');
	SELECT sku_store.decrement_stock('products', 'new', 'a');
	SELECT sku_store.confirm_order('products', 'held');
	DELETE FROM products WHERE id = 'p5';
	END
$primary->wait_for_catchup($standby);
$primary->wait_for_catchup('shop');

my $state = <<~'END';
	SELECT * FROM sku_store.attr_options;
	SELECT * FROM products ORDER BY id;
	SELECT sku_store.get_order('products', 'held');
	SELECT * FROM sku_store.facets('products');
	SELECT id FROM sku_store.find('products', '{"skus.status": "out_of_stock"}',
	                              '{"skus.price": 1}');
	END
for my $replica ($standby, $subscriber)
{
	my $name = $replica->name;

	is($sessions{$name}->query_safe('EXECUTE red'),
		'1', "$name: a new alias reaches a cached plan");
	$sessions{$name}->quit;
	is(query($replica, $state), query($primary, $state), "$name: same answers");
}

is( query($subscriber, <<~'END'), '8|t', 'the subscriber can take over: a retry is a replay');
	SELECT stock, replayed FROM sku_store.decrement_stock('products', 'p1', 'a', 2, 'request-1')
	END

my $contents = shop_contents($primary, 'postgres');
is(shop_contents($standby, 'postgres'), $contents, 'a standby can be checked');
$standby->promote;
test_shop_copy($standby, 'postgres', $contents, 'promoted standby');

done_testing();
