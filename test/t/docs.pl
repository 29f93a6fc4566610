# Runs the sql blocks of the README and the manual: each page in one session of a
# new database.  A block that ends in "-- ERROR:  text" must fail with that text.
# Lines such as "--  ok | 41" must be the rows of the statement above them, but for
# white space; "..." stands for any text.  The reference and the links are checked too.
# The first week is followed by the database's owner, who is no superuser.
use strict;
use warnings;

use File::Basename;
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;

my $shown_rows = qr/(?:^\ *--\ \ .*\n)+/m;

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

sub without_spaces
{
	return join('', @_) =~ s/\s+//gr;
}

# The output has a zero byte after each row, and a mark after each shown result.
sub check_results
{
	my ($page, $stdout, @blocks) = @_;
	my @outputs = "$stdout\n" =~ /(.*?)\@shown\ (\d+)\n/gs;

	for my $block (@blocks)
	{
		for my $shown ($block->{sql} =~ /$shown_rows/g)
		{
			my ($output, $count) = splice @outputs, 0, 2;
			my @rows = ($output // '') =~ /([^\0]*)\0/g;
			my $pattern = join '.*', map { quotemeta } split /\.\.\./,
			  without_spaces($shown =~ s/^ *--//gmr), -1;

			# CALL counts no rows.
			$count ||= $block->{sql} =~ /^\s*CALL\b[^;]*;\n\Q$shown\E/m;
			like(without_spaces(@rows[ -$count .. -1 ]),
				qr/\A$pattern\z/, "$page, line $block->{line} shows its result");
		}
	}
	return;
}

sub check_page
{
	my ($node, $page, @blocks) = @_;
	my $script = join '', map { "\\warn \@block\n$_->{sql}" } @blocks;

	$script =~ s/($shown_rows)/$1\\echo \@shown :ROW_COUNT\n/g;
	$script = "SET SESSION AUTHORIZATION shopkeeper;\n$script" if $page =~ /first-week/;
	$script = "CREATE EXTENSION sku_store;\n$script"
	  unless $blocks[0]{sql} =~ /^\s*CREATE EXTENSION sku_store/mi;

	my ($status, $stdout, $stderr) = $node->psql('page', $script,
		on_error_stop => 0, extra_params => ['--record-separator-zero']);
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
	check_results($page, $stdout, @blocks);
	return;
}

my $node = start_node('docs', extension => 0, allows_streaming => 'logical');

for my $page (glob 'README*.md docs/*.md')
{
	my @blocks = blocks_of($page) or next;

	query($node, 'CREATE ROLE shopkeeper; CREATE DATABASE page OWNER shopkeeper');
	check_page($node, $page, @blocks);
	query($node, <<~'END');
		DROP DATABASE page WITH (FORCE);
		SELECT format('DROP ROLE %I', rolname) FROM pg_roles WHERE oid >= 16384 \gexec
		END
}

# Each public function as "name(argument, argument = default)".
my $signatures = <<~'END';
	SELECT proname || '(' || regexp_replace(pg_get_function_arguments(oid),
	    ', (IN)?OUT .*|\mIN |sku_store\.|(::|(?<=[a-z]) )[a-z][a-z ]*[a-z0-9](\[\])?',
	    '', 'g') || ')'
	FROM pg_proc
	WHERE pronamespace = 'sku_store'::regnamespace AND obj_description(oid) NOT LIKE 'Internal:%'
	END

query($node, 'CREATE EXTENSION sku_store');
is_deeply(
	[ sort { $a cmp $b } slurp_file('docs/reference.md') =~ /`(\w+\(.*?\))`/g ],
	[ sort { $a cmp $b } split /\n/, query($node, $signatures) =~ s/ DEFAULT / = /gr ],
	'the reference has every public function, with its arguments');

sub has_anchor
{
	my ($page, $anchor) = @_;

	return grep { $anchor eq lc(s/[^\w -]//gr) =~ tr/ /-/r } slurp_file($page) =~ /^#+ (.*)/mg;
}

sub is_broken
{
	my ($page, $link) = @_;
	my ($file, $anchor) = split /#/, $link;
	my $target = $file ? dirname($page) . "/$file" : $page;

	return !-e $target || ($anchor && !has_anchor($target, $anchor));
}

for my $page (glob '*.md docs/*.md')
{
	my @links = slurp_file($page) =~ /\]\((?!https:)(.*?)\)/g;

	is(join(' ', grep { is_broken($page, $_) } @links), '', "the links of $page lead somewhere");
}

done_testing();
