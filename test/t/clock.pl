# Holds lapse, and sales start and end, with no call made and nothing preloaded.
use strict;
use warnings;

use List::Util qw(uniq);
use PostgreSQL::Test::Utils;
use SkuStore::Clock qw($shop overdue hold sale eventually state_of);
use SkuStore::Pooler qw(start_pooler);
use SkuStore::Test;
use Test::More;
use Time::HiRes qw(time);

my $node = start_node('main', conf => <<~'END');
	sku_store.clock = on
	max_prepared_transactions = 1
	END
query($node, $shop);
query($node, "CREATE DATABASE $_ TEMPLATE postgres") for qw(second dropped removed silent);
query($node, 'ALTER DATABASE silent SET sku_store.clock = off');

# The first catalog's triggers fail for one product, and try to keep the worker's rights.
query($node, <<~'END');
	CREATE ROLE tenant;
	CREATE TABLE seen (id text, role name DEFAULT current_user);
	GRANT INSERT ON seen TO tenant;
	CREATE SCHEMA rented AUTHORIZATION tenant;
	SET ROLE tenant;
	SELECT sku_store.create_catalog('rented.goods', partitions => 2);
	SELECT sku_store.configure_catalog('rented.goods', '{"ledger": true}');
	SELECT stock_up('rented.goods', id) FROM unnest('{bad,good,sly}'::text[]) AS id;
	CREATE FUNCTION rented.watch() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
	    IF current_setting('application_name') <> '' THEN
	        RETURN NULL;
	    ELSIF NEW.id = 'bad' THEN
	        RAISE 'not this one';
	    ELSIF NEW.id = 'sly' THEN
	        RESET ROLE;
	    END IF;
	    INSERT INTO seen VALUES (NEW.id);
	    RETURN NULL;
	END $$;
	CREATE CONSTRAINT TRIGGER watch AFTER UPDATE ON rented.goods INITIALLY DEFERRED
	    FOR EACH ROW EXECUTE FUNCTION rented.watch();
	ALTER TABLE rented.goods ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
	END

my $listener = $node->background_psql('postgres');
$listener->query_safe(q(SELECT sku_store.alter_catalog('products', notify => true); LISTEN sku_store));
query($node, join '', map { hold($_, 'rented.goods') } qw(bad sly good));
$node->safe_psql($_, hold('held') . sale('sold', 1)) for qw(postgres second dropped removed silent);
query($node, sale('ended', -1, 1));

my $start = time;
query($node, 'DROP DATABASE dropped');
cmp_ok(time - $start, '<', 4, 'DROP DATABASE is not held up');
$node->safe_psql('removed', q(SELECT sku_store.drop_catalog('products'); DROP FUNCTION stock_up; DROP EXTENSION sku_store));

eventually($node, 'postgres', 'ended 1 20, held 1 20, sold 1 15', 'holds and windows take effect');
eventually($node, 'second', 'ended 1 20, held 1 20, sold 1 15', 'in another database too');
like($listener->query('SELECT'), qr/"id": "held", "version": 3/, 'listeners hear of it');
$listener->query_safe(q(SELECT sku_store.alter_catalog('products', notify => false)));
$listener->quit;

ok($node->poll_query_until('postgres', 'SELECT count(*) > 0 FROM seen'), 'triggers fire');
is(query($node, 'SELECT * FROM seen'), 'good|tenant', 'as the owner, despite errors and policies');
is(query($node, q(SELECT product_id, key, role FROM rented.goods_ledger WHERE reason = 'expiry')),
	'good|good|tenant', 'the ledger has it');
is_deeply([ uniq slurp_file($node->logfile) =~ /(?:ERROR|FATAL|WARNING):  (.*)/g ],
	['not this one'], 'the log has the first error, and nothing of what was dropped');
query($node, q(SELECT sku_store.drop_catalog('rented.goods')));
is(state_of($node, 'silent'), 'ended 1 20, held 0 20, sold 1 20', 'the setting turns it off');

# The visit that the alarm brings comes too early for this transaction.
query($node, 'BEGIN;' . hold('held', 'products', 'prepared') . q(PREPARE TRANSACTION 'basket'));
my $pooler = start_pooler($node, 1);
SKIP:
{
	skip 'PgBouncer is not installed', 2 unless $pooler;
	command_ok([ 'psql', '-X', '-h', $pooler, '-p', $node->port, '-d', 'postgres', '-c', hold('sold') ],
		'a hold through PgBouncer');
	ok( $node->poll_query_until('postgres',
			q(SELECT state = 'expired' FROM products_orders WHERE order_id = 'sold')),
		'lapses');
}
query($node, q(COMMIT PREPARED 'basket'));
eventually($node, 'postgres', 'ended 1 20, held 1 20, sold 1 15', 'so does a prepared one');

# Confirmations follow the clock through more holds than a slice has, and overtake it.
is(query($node, <<~'END'), 't|t', 'of a confirmation and the clock, exactly one wins');
	SET search_path = public, sku_store;
	CREATE TABLE answers (order_id text, outcome text);
	DO $$ BEGIN
	    PERFORM create_catalog('rush');
	    PERFORM stock_up('rush', 'p'), increment_stock('rush', 'p', 'a', 299);
	    PERFORM place_order('rush', n::text, '[{"product_id": "p", "sku_id": "a", "quantity": 1}]', '0')
	    FROM generate_series(1, 300) AS n;
	    COMMIT;
	    FOR tries IN 1 .. 100000 LOOP
	        EXIT WHEN get_order('rush', '110') ->> 'state' = 'expired';
	        PERFORM pg_sleep(0.001);
	    END LOOP;
	    FOR n IN 100 .. 300 LOOP
	        INSERT INTO answers SELECT n, outcome FROM confirm_order('rush', n::text);
	        COMMIT;
	    END LOOP;
	END $$;
	SELECT bool_and(state = replace(outcome, 'ok', 'confirmed')),
	       count(*) FILTER (WHERE state = 'expired') + 99 = (SELECT stock FROM stock_levels('rush'))
	FROM answers JOIN rush_orders USING (order_id);
	END

my %first_calls = (
	fast => q(SELECT sku_store.listing('products')),
	immediate => q(SELECT FROM products WHERE sku_store.matches(doc, '{"skus.price": 1}')));
for my $mode (sort keys %first_calls)
{
	query($node, overdue($mode));
	$node->stop($mode);
	$node->start;
	query($node, $first_calls{$mode});
	eventually($node, 'postgres', 'ended 1 20, held 1 20, sold 1 15', "after a $mode shutdown");
}

done_testing();
