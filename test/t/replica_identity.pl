# check_catalog reports a replica identity just where it stops sales.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $node = start_node('main', allows_streaming => 'logical');
my %refusals = (
	NOTHING => '55000',
	FULL => query($node, 'SHOW server_version_num') >= 180_000 ? '42P10' : '');

for my $case ([ 'plain', 'NULL', 'plain' ], [ 'parted', 1, 'parted_p0' ])
{
	my ($catalog, $partitions, $table) = @$case;
	my $sale = "SELECT sku_store.decrement_stock('$catalog', 'p', 'a')";
	my $check = "FROM sku_store.check_catalog('$catalog')";

	query($node, <<~"END");
		SELECT sku_store.create_catalog('$catalog', partitions => $partitions);
		SELECT sku_store.put_product('$catalog',
		    '{"_id": "p", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 5}]}');
		CREATE PUBLICATION $catalog FOR TABLE $catalog WITH (publish_via_partition_root);
		END
	for my $identity (sort keys %refusals)
	{
		my $refusal = $refusals{$identity};

		query($node, "ALTER TABLE $table REPLICA IDENTITY $identity");
		like(error_of($node, $sale), $refusal ? qr/$refusal/ : qr/\A\z/,
			"$catalog, $identity: a sale");
		is( query($node, "SELECT severity, hint $check"),
			$refusal ? "error|ALTER TABLE public.$table REPLICA IDENTITY DEFAULT;" : '',
			"$catalog, $identity: what check_catalog says");
		query($node, "SELECT hint $check \\gexec");
		is(error_of($node, $sale), '', "$catalog, $identity: it sells after that");
	}
}

query($node, <<~'END');
	ALTER TABLE plain REPLICA IDENTITY DEFAULT;
	ALTER TABLE plain_orders REPLICA IDENTITY NOTHING;
	CREATE PUBLICATION some_rows FOR TABLE plain WHERE (version > 1), plain_orders;
	END
is( query($node, "SELECT problem FROM sku_store.check_catalog('plain')"),
	"the replica identity of public.plain stops every sale\n"
	  . 'the replica identity of public.plain_orders stops the calls that change its rows',
	'a row filter, and a companion');

done_testing();
