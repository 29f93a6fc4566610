# Trading, counting and editing on 8 clients, against a model of the physical shelf.
# SHELF_CALLS and SHELF_SEED make a longer run, or another.
use strict;
use warnings;

use IPC::Run;
use JSON::PP;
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

my $pause = $calls > 10_000 ? 50 : 8;
for (my $tick = 1; $model->pumpable; $tick++)
{
	usleep(100_000);
	$model->pump_nb;
	next if $tick % $pause;
	$node->stop('immediate');
	$node->start;
}
ok($model->finish, 'no unit was sold twice or lost') or BAIL_OUT("$errors\nSee $script.");

note my $printed = slurp_file($script);
my $tally = decode_json($printed);
ok($tally->{$_}, "the run had some of: $_")
  for 'unanswered', 'place insufficient_stock', 'ship conflict', 'send_count stale',
  'adjust insufficient_stock', 'save_old_copy 55000', 'delete 23503',
  map { "$_ ok" } qw(confirm amend ship give_back send_count adjust rename reload set_terms);

done_testing();
