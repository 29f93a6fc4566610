# Runs the sql blocks of the README and the manual: each page in one session of a
# new database.  A block that ends in "-- ERROR:  text" must fail with that text.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

sub blocks_of
{
	my ($page) = @_;
	my $text = slurp_file($page);
	my @blocks;

	while ($text =~ /^( *)```sql\n(.*?)^\1```$/msg)
	{
		my ($sql, $start) = ($2, $-[0]);
		my ($error) = $sql =~ /^\s*-- ERROR: +(.*?)\s*\z/m;
		my $line = 1 + (substr($text, 0, $start) =~ tr/\n//);

		push @blocks, { sql => $sql, error => $error, line => $line };
	}
	return @blocks;
}

sub check_page
{
	my ($node, $page, @blocks) = @_;
	my $script = join '', map { "\\warn \@block\n$_->{sql}" } @blocks;

	$script = "CREATE EXTENSION sku_store;\n$script"
	  unless $blocks[0]{sql} =~ /^\s*CREATE EXTENSION sku_store/mi;

	my ($status, undef, $stderr) = $node->psql('page', $script, on_error_stop => 0);
	my (undef, @messages) = split /^\@block$/m, "\n$stderr\n", -1;

	is($status, 0, "$page runs to its end");
	for my $block (@blocks)
	{
		my $errors = join "\n",
		  (shift @messages // '') =~ /^psql:\S* (?:ERROR|FATAL|error): +(.*)/mg;
		my $name = "$page, line $block->{line}";

		if (defined $block->{error})
		{
			like($errors, qr/\A\Q$block->{error}\E.*\z/, "$name fails as it says");
		}
		else
		{
			is($errors, '', "$name succeeds");
		}
	}
	return;
}

my $node = start_node('docs', extension => 0, allows_streaming => 'logical');

for my $page (glob 'README*.md docs/*.md')
{
	my @blocks = blocks_of($page) or next;

	query($node, 'CREATE DATABASE page');
	check_page($node, $page, @blocks);
	query($node, <<~'END');
		DROP DATABASE page WITH (FORCE);
		SELECT format('DROP ROLE %I', rolname) FROM pg_roles WHERE oid >= 16384 \gexec
		END
}

done_testing();
