# Short inputs that ask for much work either finish in little memory, or are refused.
use strict;
use warnings;

use SkuStore::Test;
use Test::More;

plan skip_all => 'needs /proc, and no sanitizer'
  if !-e '/proc/self/status' || $ENV{ASAN_OPTIONS};

my $max_kb = 200 * 1024;
my $node = start_node('main');
query($node, <<~'END');
	SELECT sku_store.configure_catalog(sku_store.create_catalog('products', 2048),
	                                   '{"sort_fields": ["tags"], "text_fields": ["tags"]}');
	SELECT sku_store.define_attr('color', ARRAY(SELECT 'c' || generate_series(1, 1000)));
	SELECT sku_store.define_attr('a' || i, '{x,y,z}') FROM generate_series(1, 400) AS i;

	-- The format, filled with each number from 1, and joined.
	CREATE FUNCTION many(count int, form text, separator text = ',') RETURNS text
	RETURN (SELECT string_agg(format(form, i, i % 1000 + 1, chr(120 + i % 3)), separator)
	        FROM generate_series(1, count) AS i);
	CREATE FUNCTION product(field text, count int, element text) RETURNS jsonb
	RETURN format('{"_id": "p", "%s": [%s], "skus": [{"sku_id": "a", "attrs": {},
	                "price": 1, "stock": 1, "status": "in_stock"}]}',
	              field, many(count, element))::jsonb;
	CREATE FUNCTION edit(count int, element text, change text) RETURNS void
	BEGIN ATOMIC
	    SELECT sku_store.put_product('products', product('a', count, element));
	    SELECT sku_store.update_one('products', '{}', change::jsonb);
	END;
	CREATE FUNCTION wide(prefix text, count int, mode text) RETURNS jsonb
	RETURN sku_store.import('products', format(
	    '{"_id": "p", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 1}], %s}',
	    many(count, '"' || prefix || '%s": 1')), jsonb_build_object('mode', mode));
	CREATE FUNCTION sheet(columns text, rows text) RETURNS jsonb
	RETURN sku_store.import('products', 'product_id,sku_id,price,stock,' || columns || E'\n' || rows);
	END

# Each is a description, a call, and the SQLSTATE that it ends with.
my @cases = (
	[
		'unknown values, with their hints',
		q(sheet('color', many(6000, 'p%2$s,s%1$s,1,1,shade', E'\n'))), '23514'
	],
	[
		'one bad SKU among many stored ones',
		q(sheet('color,a1', many(2000, 'p,s%s,1,1,c%s,%s', E'\n')),
		  sheet('color,a1', many(2000, 'p,s%s,1,1,c%s,%s', E'\n') || '?')), '23514'
	],
	[
		'millions of cells in one product',
		q(sheet(many(16000, 'f%s'), many(2000, 'p,s%s,1,1' || repeat(',v', 3000), E'\n'))), '54000'
	],
	[
		'a long header on many rows',
		q(sheet('color,a1,sku.' || repeat('h', 200000), many(2000, 'p,s%s,1,1,c%s,%s,v', E'\n'))),
		'54000'
	],
	[
		'a long field of a colour with many sizes',
		q(import('products', format('{"id": "p", "price": 1, "colors": [
		    {"name": "c1", "text": "%s", "sizes": [%s]}, {"name": "c2", "sizes": [%2$s]}]}',
		    repeat('x', 200000), many(1000, '{"size": %s, "stock": 1}')))), '54000'
	],
	[
		'facets of many attributes',
		q(facets('products', format('{"skus": {"$elemMatch": {%s}}}',
		                            many(400, '"attrs.a%s": {"$in": ["x", "y"]}'))::jsonb)), ''
	],
	[
		'facets beside a long list',
		q(facets('products', format('{%s, "brand": {"$in": [%s]}}',
		      many(30, '"skus.attrs.a%s": "x"'), many(100000, '"b%s"'))::jsonb)), ''
	],
	[
		'a product that gains 100,000 fields, and loses them',
		q(wide('k', 100000, 'replace'), wide('j', 100000, 'merge'), wide('k', 1, 'replace')), ''
	],
	[ 'long numbers as tags', q(put_product('products', product('tags', 2000, '1e131071'))), '' ],
	[ 'their revision', q(revision(product('a', 2000, '1e131071'))), '' ],
	[
		'their description in an error',
		q(put_product('products', jsonb_build_object('_id', product('a', 2000, '1e131071')))),
		'23514'
	],
	[ 'long sums', q(edit(2000, '1', '{"$inc": {"a.$[]": 1e131071}}')), '54000' ],
	[
		'a deep path in each element',
		q(edit(20000, '{}', format('{"$set": {"a.$[]%s": 1}}', repeat('.b', 98)))), '54000'
	],
	[
		'a deep path in too many elements',
		q(edit(150000, '{}', format('{"$unset": {"a.$[]%s": 1}}', repeat('.b', 98)))), '54000'
	],
	[
		'a long text in each element',
		q(edit(20000, '1', format('{"$set": {"a.$[]": "%s"}}', repeat('x', 12000)))), '54000'
	]);

for my $case (@cases)
{
	my ($name, $call, $sqlstate) = @$case;
	my (undef, $status, $stderr) = $node->psql('postgres', <<~"END", on_error_stop => 0);
		\\set VERBOSITY sqlstate
		SET search_path = public, sku_store;
		BEGIN;
		SELECT $call;
		ROLLBACK;
		SELECT pg_read_file('/proc/self/status');
		END

	is($stderr =~ s/.*ERROR:\s+//sr, $sqlstate, "$name: the outcome");
	cmp_ok(($status =~ /VmHWM:\s*(\d+)/)[0], '<', $max_kb, "$name: peak memory in kB");
}

done_testing();
