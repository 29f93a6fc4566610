
=pod

=head1 NAME

SkuStore::Clock - a shop for the tests of the background worker

=head1 DESCRIPTION

=over

=item $shop

SQL for the catalog C<products>.  Its products C<ended>, C<held> and C<sold> have one unit at 20.

=item hold(product, catalog, order_id)

SQL that holds the product's unit for a moment.

=item sale(product, from, until)

SQL that gives the product a price of 15, from and until so many seconds from now.

=item overdue(order_id)

SQL that leaves a hold on C<held> and a sale of C<ended> about to end, and tells the clock nothing.

=item state_of(node, database)

Each product's stock and price.  It calls nothing of the extension's.

=item eventually(node, database, state, name)

A test that waits for that state.

=back

=cut

package SkuStore::Clock;

use strict;
use warnings;

use Exporter 'import';
use Test::More;

our @EXPORT_OK = qw($shop overdue hold sale eventually state_of);

our $shop = <<~'END';    ## no critic (ProhibitPackageVars)
	SELECT sku_store.create_catalog('products');
	CREATE FUNCTION stock_up(catalog regclass, id text) RETURNS text RETURN (
	    SELECT outcome FROM sku_store.put_product(catalog, jsonb_build_object('_id', id, 'skus',
	        '[{"sku_id": "a", "attrs": {}, "price": 20, "stock": 1}]'::jsonb)));
	SELECT stock_up('products', id) FROM unnest('{ended,held,sold}'::text[]) AS id;
	END

my $state = <<~'END';
	SELECT string_agg(concat_ws(' ', id, doc #> '{skus,0,stock}', doc #> '{skus,0,price}'),
	                  ', ' ORDER BY id)
	FROM products
	END

sub hold
{
	my ($product, $catalog, $order_id) = @_;

	$catalog //= 'products';
	$order_id //= $product;
	return <<~"END";
		SELECT 1 / (outcome = 'ok')::int FROM sku_store.place_order('$catalog', '$order_id',
		    '[{"product_id": "$product", "sku_id": "a", "quantity": 1}]', '0.5 s');
		END
}

sub sale
{
	my ($product, $from, $until) = @_;

	$until //= 'NULL';
	return <<~"END";
		SELECT FROM sku_store.update_one('products', '{"_id": "$product"}',
		    jsonb_build_object('\$set', jsonb_build_object('skus.0.sale_window', jsonb_build_object(
		        'price', 15, 'from', now() + make_interval(secs => $from),
		        'until', now() + make_interval(secs => $until)))));
		END
}

sub overdue
{
	my ($order_id) = @_;

	return 'SET sku_store.clock = off;' . hold('held', 'products', $order_id) . sale('ended', -1, 2);
}

sub state_of
{
	my ($node, $database) = @_;

	return $node->safe_psql($database, $state);
}

sub eventually
{
	my ($node, $database, $expected, $name) = @_;

	return ok($node->poll_query_until($database, $state, $expected), $name);
}

1;
