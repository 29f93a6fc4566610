# No public function escapes names.pl, memory.pl and timeouts.pl.
use strict;
use warnings;

use SkuStore::Calls qw(calls uncalled_functions open_catalog round);
use SkuStore::Test;
use Test::More;

my $node = start_node('main');
my @uncalled = uncalled_functions($node);

is("@uncalled", '', 'each public function has a call');
diag "Add a line to test/fixtures/every_call.sql, whose head explains it:\n",
  "    SELECT * FROM sku_store.$_(...); -- waits"
  for @uncalled;

is(error_of($node, open_catalog('products') . round(1, calls()) . round(2, calls())),
	'', 'the calls work, and can be repeated');

query($node, 'CREATE FUNCTION sku_store.novelty() RETURNS int RETURN 1');
ok((grep { $_ eq 'novelty' } uncalled_functions($node)), 'a new function would be missed');

done_testing();
