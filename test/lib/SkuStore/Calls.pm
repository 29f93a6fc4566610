
=pod

=head1 NAME

SkuStore::Calls - the calls of F<test/fixtures/every_call.sql>, as scripts for psql

=head1 DESCRIPTION

=over

=item calls()

Those that need no Citus, as hashes of C<sql>, C<line>, C<kind> and C<rare>.

=item uncalled_functions(node)

The names of the public functions that the file lacks.

=item open_catalog(name)

A script that makes the vocabulary and the catalog that the calls expect.

=item round(n, calls)

A script that makes the calls, with the inputs of round I<n>.

=item inputs(n, call)

The part of it that sets the variables of one call.

=back

=cut

package SkuStore::Calls;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils;
use SkuStore::Test;

our @EXPORT_OK = qw(calls uncalled_functions open_catalog round inputs);

my $file = 'test/fixtures/every_call.sql';

sub all_calls
{
	my ($line, @calls);

	for (split /\n/, slurp_file($file))
	{
		$line++;
		next if /^(--|$)/;
		my ($sql, $kind, $rare) = /^(.*;) -- (computes|waits|brief|citus)( rare)?$/
		  or die "$file:$line must end with \"; -- computes\", \"waits\" or \"brief\"\n";
		push @calls, { sql => $sql, line => $line, kind => $kind, rare => $rare };
	}
	return @calls;
}

sub calls
{
	return grep { $_->{kind} ne 'citus' } all_calls();
}

sub uncalled_functions
{
	my ($node) = @_;
	my %called = map { $_ => 1 } map { $_->{sql} =~ /sku_store\.(\w+)\(/g } all_calls();

	return grep { !$called{$_} } split /\n/, query($node, <<~'END');
		SELECT proname FROM pg_proc
		WHERE pronamespace = 'sku_store'::regnamespace
		  AND coalesce(obj_description(oid, 'pg_proc'), '') NOT LIKE 'Internal:%'
		END
}

sub set_variable
{
	my ($name, $value) = @_;

	return "\\set $name '" . ($value =~ s/(['\\])/$1$1/gr =~ s/\n/\\n/gr) . "'\n";
}

sub open_catalog
{
	my ($name) = @_;

	return set_variable(catalog => $name) . <<~'END';
		SELECT sku_store.define_attr('color', '{black,red}', 'Colour');
		SELECT sku_store.define_value('color', 'navy', 'Navy', '{marine}');
		SELECT sku_store.configure_catalog(sku_store.create_catalog(:'catalog', notify => true),
		    '{"ledger": true, "shipping": "reported", "text_fields": ["brand"], "sort_fields": ["brand"]}');
		INSERT INTO :catalog (doc) VALUES ('{"_id": "p", "brand": "x", "list": [1], "skus": [
		    {"sku_id": "a", "attrs": {"color": "black"}, "price": 10, "stock": 50, "status": "in_stock"},
		    {"sku_id": "b", "attrs": {"color": "navy"}, "price": 20, "stock": 0, "status": "out_of_stock"}]}');
		SELECT * FROM sku_store.put_product(:'catalog', '{"_id": "q", "list": [1], "skus": [
		    {"sku_id": "c", "attrs": {"color": "Red"}, "price": 5, "stock": 5}]}');
		END
}

# Inputs differ between rounds, so that no cache can hide a leak behind its hits.
sub inputs
{
	my ($n, $call) = @_;
	my $product = qq({"_id": "q", "list": [1], "round": $n, "skus": [
	    {"sku_id": "c", "attrs": {"color": "Red"}, "price": $n, "stock": 5, "status": "in_stock"}]});
	my $filter = qq({"brand": "x",
	    "skus": {"\$elemMatch": {"attrs.color": "Marine", "price": {"\$gt": -$n}}}});
	my %values = (
		order => "order$n",
		late_order => "late$n",
		key => "key$n-$call->{line}",
		lines => '[{"product_id": "p", "sku_id": "a", "quantity": 2}]',
		product => $product,
		doc => $product,
		filter => $filter,
		array_filters => qq([{"list": {"\$gt": -$n}}]),
		request => qq({"filter": $filter, "text": "x", "sort": {"brand": 1},
		    "facets": ["brand", "skus.attrs.color"], "price_buckets": [0, $n]}),
		jsonl => qq({"_id": "r", "skus": [{"sku_id": "d", "attrs": {"Fit": "Slim"}, )
		  . qq("price": $n, "stock": 1}]}),
		csv => "product_id,sku_id,price,stock\ns,e,$n,1");

	return join '', map { set_variable($_, $values{$_}) }
	  grep { $values{$_} } $call->{sql} =~ /:'(\w+)'/g;
}

sub round
{
	my ($n, @calls) = @_;

	return join '', map { inputs($n, $_) . "$_->{sql}\n" } @calls;
}

1;
