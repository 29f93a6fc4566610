# Merges, order and labels reach every copy of a shop.
use strict;
use warnings;

use SkuStore::Pooler qw(start_pooler);
use SkuStore::Test;
use Test::More;

my $primary = start_node('primary', allows_streaming => 'logical');
my $subscriber = start_node('subscriber');

query($primary, <<~"END");
	CREATE ROLE regress_merchandiser;
	\\i test/upgrade/shop.sql
	CREATE PUBLICATION shop
	    FOR TABLE sku_store.vocabulary_terms, sku_store.vocabulary_spellings;
	END
my $standby = start_standby($primary);
my $source = $primary->connstr('postgres') =~ s/'/''/gr;
query($subscriber, <<~"END");
	SELECT sku_store.create_catalog('products', max_skus => 200);
	CREATE SUBSCRIPTION shop CONNECTION '$source' PUBLICATION shop;
	END
$subscriber->wait_for_subscription_sync($primary, 'shop');
query($primary, 'ALTER PUBLICATION shop ADD TABLE products');
query($subscriber, 'ALTER SUBSCRIPTION shop REFRESH PUBLICATION');
$subscriber->wait_for_subscription_sync($primary, 'shop');

my $grays = q(SELECT count(*) FROM products
              WHERE sku_store.matches(doc, '{"skus.attrs.color": "gray"}'));
my %sessions = map { $_->name => $_->background_psql('postgres') } $standby, $subscriber;
$_->query_safe("PREPARE grays AS $grays; EXECUTE grays") for values %sessions;

is(query($primary, q(SELECT sku_store.merge_value('color', 'gray', 'grey'))),
	16, 'the products are merged');
query($primary, <<~'END');
	SELECT sku_store.order_values('color', '{grey}');
	SELECT sku_store.define_label('color', 'grey', 'zh', '灰色');
	SELECT sku_store.define_label('color', 'grey', 'en', 'Grey');
	SELECT sku_store.drop_alias('size', '中');
	END
$primary->wait_for_catchup($standby);
$primary->wait_for_catchup('shop');

my $labels = <<~'END';
	SELECT string_agg(label, ' ') FROM sku_store.facets('products', '{}', '{skus.attrs.color}');
	SELECT string_agg(label, ' ') FROM products, sku_store.sku_options(doc)
	WHERE id = 'p1' AND attr = 'color';
	SELECT string_agg(value ->> 'label', ' ') FROM jsonb_path_query(
	    sku_store.listing('products', '{"facets": ["skus.attrs.color"]}'), '$.facets.*[*]') AS value;
	END
my $vocabulary = <<~'END';
	TABLE sku_store.vocabulary_terms ORDER BY scope, code;
	TABLE sku_store.vocabulary_spellings ORDER BY scope, spelling;
	END

sub test_copy
{
	my ($node, $database, $name) = @_;

	is($node->safe_psql($database, $vocabulary),
		query($primary, $vocabulary), "$name: same vocabulary");
	is( $node->safe_psql($database, <<~"END"), "灰色 black\n" x 3 . '8|0', "$name: it is used");
		SET sku_store.locale = 'zh-CN';
		$labels
		SELECT sku_store.count_products('products', '{"skus.attrs.color": "灰色"}'),
		       sku_store.count_products('products', '{"skus.attrs.size": "中"}');
		END
	return;
}

for my $replica ($standby, $subscriber)
{
	my $name = $replica->name;

	is($sessions{$name}->query_safe('EXECUTE grays'), 8, "$name: a cached plan follows");
	$sessions{$name}->quit;
	test_copy($replica, 'postgres', $name);
}

# Tables of the user's own may still hold the merged code.
my $dump = $primary->basedir . '/dump';
query($primary, <<~'END');
	CREATE TABLE wishes AS SELECT '{"color": "gray"}'::sku_store.attrs;
	CREATE DATABASE restored;
	END
$primary->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'dump');
$primary->command_ok([ 'pg_restore', '-e', '-j2', '-d', 'restored', $dump ], 'restore');
test_copy($primary, 'restored', 'restored');

SKIP:
{
	my $socket_dir = start_pooler($primary, 1) or skip 'PgBouncer is not installed', 3;
	my $pooled = sprintf 'host=%s port=%d dbname=postgres', $socket_dir, $primary->port;

	# All clients share one server connection, which must keep no one's language.
	for my $case ([ zh => '灰色' ], [ en => 'Grey' ], [ '' => 'grey' ])
	{
		my ($locale, $label) = @$case;
		my $setting = $locale && "SET LOCAL sku_store.locale = '$locale';";

		is( $primary->safe_psql('postgres', "BEGIN; $setting $labels COMMIT", connstr => $pooled),
			join("\n", ("$label black") x 3),
			"through PgBouncer in locale '$locale'");
	}
}

done_testing();
