# Trading, counting and editing on 8 clients, against a model of the physical shelf.
# SHELF_CALLS and SHELF_SEED make a longer run, or another.
use strict;
use warnings;

use IPC::Run;
use JSON::PP;
use List::Util qw(max);
use PostgreSQL::Test::Utils;
use SkuStore::Test;
use Test::More;
use Time::HiRes qw(usleep);

my $calls = $ENV{SHELF_CALLS} // 4500;
my $node = start_node('main', conf => 'wal_writer_delay = 10s');
local @ENV{qw(PGHOST PGPORT PGDATABASE)} = ($node->host, $node->port, 'postgres');

my $script = "$PostgreSQL::Test::Utils::log_path/shelf_model.out";
my $model = IPC::Run::start(
	[
		python(), 'test/checkout/shelf', 'products', '--outages',
		'--calls' => $calls,
		'--seed' => $ENV{SHELF_SEED} // 1
	],
	'>' => $script,
	'2>' => \my $errors);

my $killed_at = 0;
while ($model->pumpable)
{
	usleep(200_000);
	$model->pump_nb;
	my $turn = query($node, <<~'END');
		SELECT coalesce(max(last_value), 0) FROM pg_sequences WHERE sequencename ~ 'journal'
		END
	next if $turn < $killed_at + max(1000, $calls / 100);
	$node->stop('immediate');
	$node->start;
	$killed_at = $turn;
}
$model->finish or die "$errors\nThe season's statements are in shelf_model.out.\n";
is($errors, '', 'no unit was sold twice or lost');

note my $printed = slurp_file($script);
my $tally = decode_json($printed);
ok($tally->{$_}, "the run had some of: $_")
  for 'unanswered', 'place insufficient_stock', 'ship conflict', 'send_count stale',
  'adjust insufficient_stock', 'save_old_copy 55000', 'delete 23503', 'delete_and_insert 55000',
  map { "$_ ok" } qw(confirm amend revive ship give_back send_count adjust rename reload set_terms);

done_testing();
