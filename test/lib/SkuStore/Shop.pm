
=pod

=head1 NAME

SkuStore::Shop - a small shop, and a test that a copy of it is whole

=head1 DESCRIPTION

=over

=item open_shop(node)

Loads F<test/fixtures/small_shop.sql> into database C<postgres>.

=item shop_contents(node, database)

All that the shop stores, as text.

=item test_shop_copy(node, database, contents, name)

Tests that the database has these contents, and that the shop works there.

=back

=cut

package SkuStore::Shop;

use strict;
use warnings;

use Exporter 'import';
use SkuStore::Test;
use Test::More;

our @EXPORT_OK = qw(open_shop shop_contents test_shop_copy);

sub open_shop
{
	my ($node) = @_;

	query($node, "CREATE ROLE regress_reader;\n\\i test/fixtures/small_shop.sql");
	return;
}

sub shop_contents
{
	my ($node, $database) = @_;

	return $node->safe_psql($database, <<~'END');
		SELECT * FROM sku_store.attr_options;
		SELECT * FROM sku_store.vocabulary_spellings ORDER BY scope, spelling;
		SELECT * FROM basket_items;
		SELECT * FROM products ORDER BY id;
		SELECT tableoid::regclass, * FROM parted ORDER BY id;
		SELECT sku_store.get_order('products', unnest('{paid,held}'::text[]));
		SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1;
		SELECT tablename, policyname, roles FROM pg_policies ORDER BY 1, 2;
		SELECT tgrelid::regclass::text, tgname, tgenabled FROM pg_trigger
		WHERE NOT tgisinternal ORDER BY 1, 2;
		SELECT * FROM sku_store.check_catalog('products');
		SELECT * FROM sku_store.check_catalog('parted');
		END
}

# Each is a description, SQL and its output.  They run in this order.
my @uses = (
	[
		'aliases resolve',
		q(SELECT sku_store.normalize_attrs('{"颜色": "BLACK", "size": "中"}')),
		'{"size": "m", "color": "black"}'
	],
	[
		'the indexes find products',
		q(SET enable_seqscan = off;
		  SELECT id FROM sku_store.find('products',
		      '{"brand": "b2", "skus.attrs.color": "white"}', '{"skus.price": -1}', 2)),
		"p197\np192"
	],
	[
		'a retired value sells',
		q(SELECT outcome, status FROM sku_store.decrement_stock('parted', 'p1', 'b')),
		'ok|out_of_stock'
	],
	[
		'a request is replayed',
		q(SELECT stock, replayed
		  FROM sku_store.decrement_stock('products', 'p1', 'a', 2, 'request-1')),
		'8|t'
	],
	[
		'an order is replayed',
		q(SELECT outcome, replayed FROM sku_store.place_order('products', 'paid',
		      '[{"product_id": "p2", "sku_id": "a", "quantity": 3}]')),
		'ok|t'
	],
	[
		'a hold is given back',
		q(SELECT outcome FROM sku_store.cancel_order('products', 'held');
		  SELECT doc #> '{skus,0,stock}', version > 2 FROM products WHERE id = 'p3'),
		"ok\n10|t"
	],
	[
		'grants and policies hold',
		q(SET ROLE regress_reader;
		  SELECT sku_store.define_value('size', 'xl');
		  SELECT sku_store.count_products('products')),
		"\n40"
	]);

sub test_shop_copy
{
	my ($node, $database, $contents, $name) = @_;

	is(shop_contents($node, $database), $contents, "$name: same contents");
	is($node->safe_psql($database, $_->[1]), $_->[2], "$name: $_->[0]") for @uses;

	my (undef, undef, $stderr) = $node->psql($database, 'DROP TYPE sku_store.enum_size');
	like($stderr, qr/cannot drop attribute "size"/, "$name: the guards are on");
	return;
}

1;
