# A shop that a real release stored answers as before after the upgrade, in place and from
# its dump, by the steps of CHANGELOG.md.  "Testing upgrades" in CONTRIBUTING.md says how
# to add to it.
use strict;
use warnings;

use File::Basename;
use PostgreSQL::Test::Utils;
use SkuStore::Release;
use SkuStore::Test;
use Test::More;

my @releases = require_releases();
my @catalogs = qw(products parted);
my $node = start_node('main', extension => 0, conf => q(search_path = 'public, sku_store'));
my ($steps) = slurp_file('CHANGELOG.md') =~ /^\#\#\#\ Upgrading.*?^(1\..*?)^$/ms;
my ($update_step, $upgrade_step, $check_step) = $steps =~ /\brun `(.*?)`/gi;
my @widened = ($steps =~ /(Drop your views.*)/)[0] =~ /`(\w+)`/g;

query($node, 'CREATE ROLE regress_merchandiser; CREATE ROLE regress_owner');

# A file's name begins with the first release that it is for.
sub files_for
{
	my ($folder, $release) = @_;

	return grep { basename($_) =~ s/_.*//r le $release } glob "test/upgrade/$folder/*.sql";
}

sub ask
{
	my ($database, $catalog, $question, $upgraded) = @_;

	return $node->safe_psql($database,
		"\\set catalog $catalog\n\\set upgraded $upgraded\nBEGIN;\n\\i $question\nROLLBACK");
}

sub refusal
{
	my ($database, $sql) = @_;

	return ($node->psql($database, "\\set VERBOSITY verbose\n$sql", on_error_stop => 0))[2];
}

sub dump_of
{
	my ($database, @options) = @_;
	my ($dump, $errors) = run_command([ 'pg_dump', @options, $node->connstr($database) ]);

	die $errors if $errors;
	return $dump =~ s/^\\(?:un)?restrict .*//mgr;
}

sub plain_select
{
	my ($database) = @_;

	return $node->safe_psql($database, join '', map { <<~"END" } @catalogs);
		SET enable_seqscan = off;
		SELECT id, version, doc, min_price(doc) FROM $_
		WHERE matches(doc, '{"skus.attrs.color": "black", "brand": "b1"}') ORDER BY id;
		END
}

sub for_each_catalog
{
	my ($statement) = @_;

	return join '', map { ($statement =~ s/'products'/'$_'/r) . ";\n" } @catalogs;
}

# By the name of each public function that returns rows, the SQL for a user's view on it.
sub views_on_functions
{
	my ($database) = @_;

	return split /[|\n]/, $node->safe_psql($database, <<~'END');
		SELECT proname, format('CREATE VIEW on_%s AS SELECT * FROM %1$s(%s);', proname,
		    (SELECT string_agg('NULL::' || type::regtype, ', ') FROM unnest(proargtypes) AS type))
		FROM pg_proc
		WHERE pronamespace = 'sku_store'::regnamespace AND prokind = 'f'
		  AND (proretset OR prorettype = 'record'::regtype)
		  AND obj_description(oid) NOT LIKE 'Internal:%'
		END
}

# Only the views that the changelog names may stand in the way.
sub update_extension
{
	my ($database) = @_;
	my %views = views_on_functions($database);

	$node->safe_psql($database, join '', values %views);
	for my $function (grep { $views{$_} } @widened)
	{
		like(refusal($database, $update_step), qr/2BP01.*view \S*on_\w+ depends/s,
			"$database: the update names a view that is in its way");
		$node->safe_psql($database, "DROP VIEW on_$function");
	}
	$node->safe_psql($database, $update_step);
	return grep { defined } @views{@widened};
}

sub test_waiting
{
	my ($database, $selected) = @_;
	my $before = dump_of($database);

	for my $catalog (@catalogs)
	{
		my $hint = "SELECT sku_store.upgrade_catalog('public.$catalog');";
		my @calls = (
			"SELECT find('$catalog', '{}')",
			"SELECT decrement_stock('$catalog', 'p1', 'p1-a')",
			"SELECT cancel_order('$catalog', 'held')",
			"SELECT configure_catalog('$catalog')",
			"UPDATE $catalog SET doc = doc",
			"INSERT INTO $catalog (doc) SELECT doc || '{\"_id\": \"new\"}' FROM $catalog LIMIT 1");
		my @refusals = refusal($database, join ";\n", @calls) =~ /55000.*\nHINT:  \Q$hint\E/g;

		is(@refusals, @calls, "$database, $catalog: calls and writes ask for the upgrade");
		is($node->safe_psql($database, "SELECT severity, hint FROM check_catalog('$catalog')"),
			"error|$hint", "$database, $catalog: so does check_catalog");
	}
	is(plain_select($database), $selected, "$database: SELECT works");
	like(refusal($database, "SET ROLE regress_merchandiser; SELECT upgrade_catalog('products')"),
		qr/42501/, "$database: only the owner upgrades");
	like(
		refusal($database, "BEGIN; SET ROLE regress_owner; SELECT upgrade_catalog('parted'); ROLLBACK"),
		$database eq 'updated_1_0' ? qr/42501.*another owner/ : qr/\A\z/,
		"$database: who needs no superuser, once the partitions are its own");
	ok(dump_of($database) eq $before, "$database: none of this changed anything");
	return;
}

sub upgrade
{
	my ($database) = @_;
	my $upgrade = for_each_catalog($upgrade_step);

	is(refusal($database, $upgrade), '', "$database: the upgrade has nothing to say");
	my $upgraded = dump_of($database);
	$node->safe_psql($database, $upgrade);
	ok(dump_of($database) eq $upgraded, "$database: a second one changes nothing");
	unlike($node->safe_psql($database, for_each_catalog($check_step)),
		qr/^error/m, "$database: the last step finds no error");
	return;
}

# Loads an old dump's data into new, empty catalogs like those of $model.
sub refill
{
	my ($model, $data) = @_;
	my $database = 'refilled';
	my $edit = "UPDATE products SET doc = jsonb_set(doc, '{skus,0,stock}', '77') WHERE id = 'p1'";
	my @calls = (
		"decrement_stock('products', 'p1', 'p1-a')",
		q{update_skus('products', '[{"product_id": "p1", "sku_id": "p1-a", "on_hand": 77}]')},
		q{place_order('products', '!first', '[{"product_id": "p1", "sku_id": "p1-a", "quantity": 1}]')},
		"release_hold('products', 'held')");

	query($node, "CREATE DATABASE $database");
	$node->safe_psql($database, dump_of($model, '--schema-only') . $data);
	like($node->safe_psql($database, "SELECT hint FROM check_catalog('products')"),
		qr/upgrade_catalog/, "$database: check_catalog asks for the upgrade");
	like(refusal($database, "SELECT $_"), qr/55000.*earlier version.*upgrade_catalog/s, "$database: as does $_")
	  for @calls;
	like(refusal($database, "BEGIN; $edit; SELECT upgrade_catalog('products'); ROLLBACK"),
		qr/55000.*mixes orders/, "$database: which refuses once plain SQL has moved stock");
	upgrade($database);
	return $database;
}

for my $release (@releases)
{
	my ($updated, $restored) = map { "${_}_$release" =~ tr/./_/r } qw(updated restored);
	my @questions = files_for('questions', $release);
	my %answers;

	query($node, "CREATE DATABASE $_") for $updated, $restored;
	create_release($release, $updated, $node);
	$node->safe_psql($updated,
		join '', map { "\\i $_\n" } 'test/upgrade/shop.sql', files_for('shop', $release));
	for my $question (@questions)
	{
		my $written = $question =~ s/sql\z/out/r;

		$answers{$question}{$_} =
		  (-e $written ? slurp_file($written) =~ s/\n\z//r : ask($updated, $_, $question, 'off'))
		  || die "$question has no answer"
		  for @catalogs;
	}
	my $selected = plain_select($updated);
	my $dump = dump_of($updated);
	my $data = dump_of($updated, '--data-only', '--disable-triggers');

	install_new_library($updated, $node);
	like(refusal($updated, "SELECT $_"), qr/55000.*ALTER EXTENSION/s, "$updated: $_ needs the update")
	  for "find('products', '{}')", "normalize_attrs('{\"color\": \"Gray\"}')";
	ok(dump_of($updated) eq $dump, "$updated: pg_dump does not");
	my @dropped_views = update_extension($updated);
	is(refusal($restored, $dump), '', "$restored: the dump loads without a message");

	for my $database ($updated, $restored)
	{
		test_waiting($database, $selected);
		upgrade($database);
	}
	is(refusal($updated, join '', @dropped_views), '', "$updated: the views can be made again");
	for my $database ($updated, $restored, $release eq $releases[-1] ? refill($updated, $data) : ())
	{
		for my $question (@questions)
		{
			# --disable-triggers ends by enabling every trigger.
			next if $database eq 'refilled' && $question =~ /definition/;
			is(ask($database, $_, $question, 'on'),
				$answers{$question}{$_}, "$database, $_: " . basename($question))
			  for @catalogs;
		}
	}
}

done_testing();
