# The extension refuses a database that is not UTF-8, and serves any client.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

my $node = start_node('main');

for my $encoding (qw(LATIN1 SQL_ASCII EUC_CN))
{
	like(
		error_of($node, <<~"END"),
			CREATE DATABASE "$encoding" ENCODING '$encoding' TEMPLATE template0;
			\\c "$encoding"
			CREATE EXTENSION sku_store;
			END
		qr/0A000: sku_store needs a database with encoding UTF8.*$encoding/s,
		"$encoding is refused");
}

is( query($node, <<~"END"), "\n{\"finish\": \"caf\xe9\"}", 'a LATIN1 client is served');
	\\encoding LATIN1
	SELECT sku_store.define_attr('finish', '{caf\xe9}');
	SELECT sku_store.normalize_attrs('{"finish": "CAF\xc9"}');
	END

done_testing();
