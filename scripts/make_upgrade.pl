# Usage: perl scripts/make_upgrade.pl RELEASED_SCRIPT FILE...
#
# Prints the script that leads from a released version to the FILEs of sql/install, with
# the help of the FILEs of sql/upgrade.  "Changing SQL objects" in CONTRIBUTING.md says
# what it derives.  For any other change it stops, and names the file to write.
use strict;
use warnings;

use File::Basename;
use List::Util qw(any uniq);

my $comment = qr{ --[^\n]* | /\*.*?\*/ }xs;
my $quoted = qr{ '[^']*' | "[^"]*" | (?<tag>\$\w*\$) .*? \k<tag> }xs;
my $atomic_body = qr{ BEGIN\ ATOMIC .*? \nEND }xs;
my $list = qr{ (?<list> \( (?: '[^']*' | [^()'] | (?&list) )*+ \) ) }x;

# Dumps name these in users' tables, as their GRANTs name the public functions.
my %is_in_dumps = map { $_ => 1 } qw(check_row companion_link drops_promise field_mark
  fill_id guard_promises has_settings keys_next_turn make_search_keys notify_change
  raise_version receive_vocabulary record_stock sole_field_mark stored_sort_key);

my ($released, @files) = @ARGV;
my ($release) = $released =~ /--([\d.]+)\.sql\z/;
my %by_hand = map { basename($_, '.sql') => $_ } grep { m{/upgrade/} } @files;
my (@first, @changes, @last, @problems);
my (%is_made, %is_replaced, %is_used, @set_aside);

sub contents
{
	my ($path) = @_;

	open my $file, '<', $path or die "could not open $path: $!\n";
	my $text = do { local $/ = undef; <$file> };
	close $file or die "could not read $path: $!\n";
	return $text;
}

sub split_script
{
	my ($path) = @_;
	my $text = contents($path) =~ s/^\\echo .*//mr;
	my @found = ('');

	while ($text =~ /\G(?<token> $comment | $quoted | $atomic_body | \w+ | . )/gxs)
	{
		my $token = $+{token};

		next if $token =~ /\A$comment/ || $found[-1] eq '' && $token =~ /\A\s/;
		$found[-1] .= $token;
		push @found, '' if $token eq ';';
	}
	die "$path ends within a statement\n" if pop(@found) ne '';
	return @found;
}

sub one_for_each_function
{
	my ($sql) = @_;
	my ($verb, $functions, $roles) =
	  $sql =~ /\A((?:GRANT|REVOKE)\ \w+\ ON\ FUNCTION) \s+ ([^(]*?) \s+ ((?:TO|FROM)\s.*)/xs
	  or return $sql;

	return map { "$verb $_ $roles" } split /,\s*/, $functions;
}

# Adds what CREATE OR REPLACE cannot change.
sub parse_routine
{
	my ($routine) = @_;
	my ($arguments, $rest) =
	  $routine->{text} =~ /\A[^(]*$list(?<rest>.*)/s ? @+{qw(list rest)} : ();

	$routine->{defaults} =
	  $arguments =~ s/\ (?:=|DEFAULT)\ (?: '[^']*' | $list | [^,()'] )+//gx || 0;
	$routine->{key} .= $arguments =~ s/\( /(/r =~ s/ \)/)/r;
	$routine->{result} =
	  $rest =~ /\A\ RETURNS\ (?<type> TABLE\ ?$list | (?:SETOF\ )?\S+ )/x ? $+{type} : '';
	return;
}

# "name" is of the object that it creates or is about, and "key" finds its counterpart.
sub parse
{
	my ($sql, $path) = @_;
	my $text = $sql =~ s{($quoted)|\s+}{$1 // ' '}ger;
	my %statement = (sql => $sql, text => $text, key => $text, path => $path, kind => '');

	# A shell type is no object of its own.
	if ($text !~ /\ACREATE TYPE \S+;/
		&& $text =~ /\ACREATE\ (?:UNIQUE\ |CONSTRAINT\ )?([A-Z ]+)\ ((?:sku_store\.)?([^\s(;]+))/x)
	{
		@statement{qw(kind key name)} = ($1, "$1 $2", $3);
		$statement{key} =~ s/INDEX /INDEX sku_store./;
		$statement{key} .= $1 if $statement{kind} eq 'TRIGGER' && $text =~ /( ON \S+)/;
		$statement{key} .= " $+{list}" if $statement{kind} eq 'OPERATOR' && $text =~ $list;
		parse_routine(\%statement) if $statement{kind} =~ /FUNCTION|PROCEDURE/;
	}
	else
	{
		$statement{name} =
		  $text =~ /\A(?!DO).*?(?:TRIGGER\ |sku_store\.)([^\s(;',]+)/xs ? $1 : 'script';
	}
	return \%statement;
}

sub statements
{
	my ($path) = @_;

	return map { parse($_, $path) } map { one_for_each_function($_) } split_script($path);
}

my @old = statements($released);
my @new = map { statements($_) } sort grep { !m{/upgrade/} } @files;
my %old = map { $_->{key} => $_ } @old;
my %new = map { $_->{key} => $_ } @new;
my %is_gone = map { $_->{name} => 1 } grep { $_->{kind} && !$new{ $_->{key} } } @old;
my %is_public =
  map { $_->{name} => 1 } grep { $_->{text} =~ /\ACOMMENT ON .* IS '(?!Internal:)/ } @old;

sub hand_written
{
	my ($statement, $what) = @_;
	my $name = "$release--$statement->{name}";

	return $is_used{$name}++ ? () : contents($by_hand{$name}) if $by_hand{$name};
	push @problems, sprintf '%.100s %s since %s: write what that takes in sql/upgrade/%s.sql',
	  $statement->{key}, $what, $release, $name;
	return;
}

# It is dropped at the end, when what we have built on it has moved to its successor.
sub set_aside
{
	my ($routine) = @_;
	my $arguments = $routine->{key} =~ s/\A[^(]*//r;
	my $name = "$routine->{name}_$release" =~ tr/./_/r;

	push @first, "ALTER ROUTINE sku_store.$routine->{name}$arguments RENAME TO $name;";
	push @set_aside, { name => $routine->{name}, signature => "sku_store.$name$arguments" };
	return;
}

sub is_routine { return $_[0]{kind} =~ /FUNCTION|PROCEDURE/ }

sub can_be_made_again { return $_[0]{kind} =~ /TRIGGER|INDEX/ }

sub remove
{
	my ($was) = @_;
	my $name = $was->{name};

	if (is_routine($was))
	{
		push @problems, "dumps of $release name $was->{key}: keep it, with these arguments"
		  if $is_in_dumps{$name} || $is_public{$name};
		set_aside($was);
	}
	elsif (can_be_made_again($was)) { unshift @first, "DROP $was->{key};" }
	elsif ($was->{kind} eq 'VIEW') { unshift @last, "DROP $was->{key};" }
	elsif ($was->{kind}) { unshift @last, hand_written($was, 'is gone') }
	elsif ($was->{text} !~ /\ACOMMENT/ && !$is_gone{$name})
	{
		push @first, hand_written($was, 'is gone');
	}
	return;
}

sub create
{
	my ($statement) = @_;

	$is_made{ $statement->{name} } = 1 if $statement->{kind};
	return $statement->{sql};
}

sub replace
{
	my ($statement) = @_;

	$is_replaced{ $statement->{name} } = 1;
	return $statement->{sql} =~ s/\ACREATE /CREATE OR REPLACE /r;
}

sub added_attributes
{
	my ($was, $is) = @_;
	my ($before, $after) = map { $_->{text} =~ /\ACREATE TYPE \S+ AS \( ?(.*?) ?\);/ } $was, $is;
	my ($added) = defined $after ? $after =~ /\A\Q$before\E, (.*)/ : ();

	return if !$added;
	return "ALTER $is->{key} ADD ATTRIBUTE " . $added =~ s/, (?=\D)/, ADD ATTRIBUTE /gr . ';';
}

sub change
{
	my ($was, $is) = @_;

	return create($is) if any { $_->{name} eq $is->{name} } is_routine($is) ? @set_aside : ();
	return replace($is) if is_routine($is) || $is->{kind} eq 'VIEW';
	return "DROP $was->{key};", create($is) if can_be_made_again($is);
	return added_attributes($was, $is) // hand_written($is, 'has changed');
}

# Whether a statement that has not changed is needed for one that has.
sub must_run_again
{
	my ($statement) = @_;
	my ($text, $name) = @$statement{qw(text name)};

	return scalar grep { $text =~ /sku_store\.$_->{name}\b/ } @set_aside
	  if is_routine($statement) || $statement->{kind} eq 'VIEW';
	return 0 if $statement->{kind};
	return $statement->{path} =~ /default_privileges/
	  || $is_made{$name}
	  || $is_replaced{$name} && $text =~ /\AALTER FUNCTION/;
}

for my $was (@old)
{
	my $is = $new{ $was->{key} };

	if (!$is) { remove($was) }
	elsif (is_routine($was)
		&& ($is->{result} ne $was->{result} || $is->{defaults} < $was->{defaults}))
	{
		set_aside($was);
	}
}

for my $is (@new)
{
	my $was = $old{ $is->{key} };

	if (!$was) { push @changes, create($is) }
	elsif ($was->{text} ne $is->{text} || must_run_again($is))
	{
		push @changes, $is->{kind} ? change($was, $is) : $is->{sql};
	}
}

my $obsolete = join ",\n        ", map { $_->{signature} } @set_aside;
push @last, <<~"SQL" if @set_aside;
	DO \$\$
	DECLARE
	    dependents text;
	BEGIN
	    DROP ROUTINE $obsolete;
	EXCEPTION WHEN dependent_objects_still_exist THEN
	    GET STACKED DIAGNOSTICS dependents = PG_EXCEPTION_DETAIL;
	    RAISE dependent_objects_still_exist USING
	        MESSAGE = 'objects depend on functions of sku_store $release that the update replaces',
	        DETAIL = dependents,
	        HINT = 'Drop these objects, run the update, and create them again.';
	END
	\$\$;
	SQL

push @problems, map { "$by_hand{$_} is for no change since $release: delete it" }
  grep { !$is_used{$_} && !/\A(?:begin|end)\z/ } sort keys %by_hand;
die join("\n", uniq @problems), "\n" if @problems;

print join("\n\n",
	'\echo Use "ALTER EXTENSION sku_store UPDATE" to load this file. \quit',
	contents($by_hand{begin}), @first, @changes, @last, contents($by_hand{end}));
