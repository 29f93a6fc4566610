# A standby and a logical subscriber of the last release follow their primary's upgrade.
use strict;
use warnings;

use SkuStore::Release;
use SkuStore::Test;
use Test::More;

my $release = (require_releases())[-1];
my @options = (extension => 0, conf => q(search_path = 'public, sku_store'));
my $primary = start_node('primary', @options, allows_streaming => 'logical');
my $subscriber = start_node('subscriber', @options);
my $source = $primary->connstr('postgres') =~ s/'/''/gr;

create_release($release, 'postgres', $_) for $primary, $subscriber;
query($primary, <<~'END');
	CREATE ROLE regress_merchandiser;
	\i test/upgrade/shop.sql
	CREATE PUBLICATION shop FOR TABLE vocabulary_terms, vocabulary_spellings;
	END
query($subscriber, <<~"END");
	SELECT create_catalog('products', 200);
	CREATE SUBSCRIPTION shop CONNECTION '$source' PUBLICATION shop;
	END
$subscriber->wait_for_subscription_sync($primary, 'shop');
query($primary, 'ALTER PUBLICATION shop ADD TABLE products, products_orders, products_requests');
query($subscriber, 'ALTER SUBSCRIPTION shop REFRESH PUBLICATION');
$subscriber->wait_for_subscription_sync($primary, 'shop');
my $standby = start_standby($primary);

for my $node ($subscriber, $primary)
{
	# Its worker has the old library, so stop that first.
	query($node, 'ALTER SUBSCRIPTION shop DISABLE') if $node == $subscriber;
	install_new_library('postgres', $node);
	$node->restart;
	query($node, q(ALTER EXTENSION sku_store UPDATE; SELECT upgrade_catalog('products')));
}
query($subscriber, 'ALTER SUBSCRIPTION shop ENABLE');
query($primary, q(SELECT decrement_stock('products', 'p3', 'p3-a')));
$primary->wait_for_catchup($_) for $standby, 'shop';

my $levels = <<~'END';
	SELECT stock, held FROM stock_levels('products', '{"_id": "p3"}') WHERE sku_id = 'p3-a';
	SELECT problem FROM check_catalog('products') WHERE severity = 'error';
	END
is(query($_, $levels), '5|4', $_->name . ' has the sale and the hold') for $standby, $subscriber;
is(query($subscriber, q(SELECT lines->0->'stock' FROM cancel_order('products', 'held'))),
	9, 'the subscriber can take over');

done_testing();
