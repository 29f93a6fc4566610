# Eight clients that sell by update_one() take exactly the stock that there is.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my $node = start_node('main');

query($node, <<'END');
SELECT sku_store.define_attr('color', '{black,white}');
SELECT sku_store.create_catalog('products');
CREATE TABLE attempts (sold bigint);

CREATE PROCEDURE buy(filter jsonb) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO attempts SELECT modified_count
    FROM sku_store.update_one('products', filter, '{"$inc": {"skus.$.stock": -1}}');
EXCEPTION WHEN check_violation THEN
    INSERT INTO attempts VALUES (NULL);
END $$;
END

# Each with how many of the 400 attempts end in an error.
my @races = (
	[ unguarded => 300, '{"_id": "prod_123", "skus.sku_id": "sku_123-a"}' ],
	[   dotted => 0,
		'{"_id": "prod_123", "skus.sku_id": "sku_123-a", "skus.stock": {"$gte": 1}}'
	],
	[   elem_match => 0,
		'{"skus": {"$elemMatch": {"sku_id": "sku_123-a", "stock": {"$gte": 1}}}}'
	]);

for my $race (@races)
{
	my ($name, $errors, $filter) = @$race;

	query($node, <<~'END');
		TRUNCATE products, attempts;
		SELECT sku_store.put_product('products', '{"_id": "prod_123", "skus": [
		  {"sku_id": "sku_123-b", "attrs": {"color": "white"}, "price": 1, "stock": 50},
		  {"sku_id": "sku_123-a", "attrs": {"color": "black"}, "price": 1, "stock": 100}]}');
		END
	$node->pgbench('--no-vacuum --client=8 --transactions=50',
		0, [qr{processed: 400/400}], [qr/^$/], $name, { $name => "CALL buy('$filter')" });

	is(query($node, 'SELECT sum(sold), count(*) - count(sold) FROM attempts'),
		"100|$errors", "$name: exactly the stock is sold");
	is( query(
			$node,
			q{SELECT doc #>> '{skus,0,stock}', doc #>> '{skus,1,stock}',
			         doc #>> '{skus,1,status}', version FROM products}),
		'50|0|out_of_stock|101',
		"$name: from the named SKU alone");
}

done_testing();
