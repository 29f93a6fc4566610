# The update takes back what default privileges gave away under 1.0, and
# check_catalog finds the rest.
use strict;
use warnings;

use SkuStore::Release;
use SkuStore::Test;
use Test::More;

require_releases();

my $node = start_node('main', extension => 0);
query($node, <<~'END');
	CREATE ROLE regress_app;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO regress_app;
	END
create_release('1.0', 'postgres', $node);
query($node, <<~'END');
	GRANT CREATE ON SCHEMA public, sku_store TO regress_app;
	SELECT sku_store.create_catalog('parts', partitions => 1);
	ALTER TABLE parts ENABLE ROW LEVEL SECURITY;
	CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql
	    AS $$BEGIN RAISE NOTICE 'audited'; RETURN NULL; END$$;
	CREATE TRIGGER audit AFTER INSERT ON sku_store.vocabulary_terms EXECUTE FUNCTION audit();

	SET ROLE regress_app;
	CREATE FUNCTION who() RETURNS trigger LANGUAGE plpgsql
	    AS $$BEGIN RAISE NOTICE 'planted'; RETURN NULL; END$$;
	CREATE TRIGGER who AFTER INSERT ON sku_store.vocabulary_terms EXECUTE FUNCTION who();
	CREATE TRIGGER who AFTER INSERT ON parts_orders EXECUTE FUNCTION who();
	CREATE FUNCTION sku_store.is_term(text, varchar) RETURNS boolean RETURN true;
	END

install_new_library('postgres', $node);

my $update = 'ALTER EXTENSION sku_store UPDATE';
like(error_of($node, $update), qr/55000.*is_term/s, "another role's overload stops the update");
query($node, 'DROP FUNCTION sku_store.is_term(text, varchar)');
like(error_of($node, $update), qr/WARNING.*dropping trigger who/, 'its trigger is dropped');

my $notices = error_of($node, q(SELECT sku_store.define_attr('color')));
unlike($notices, qr/planted/, 'so its code does not run');
like($notices, qr/audited/, "a superuser's does");
is(query($node, <<~'END'), 'f|0', 'it can change nothing of ours');
	SELECT has_schema_privilege('regress_app', 'sku_store', 'CREATE'), count(*)
	FROM pg_class WHERE relnamespace = 'sku_store'::regnamespace AND relkind IN ('r', 'v')
	  AND has_table_privilege('regress_app', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')
	END

query($node, q(SELECT sku_store.upgrade_catalog('parts')));

my $hints = q(SELECT hint FROM sku_store.check_catalog('parts'));
my $slow_way = '-- Results are the same. Remove the cause only if sales need more speed.';
is(query($node, $hints) . "\n", <<~"END", "what is wrong with users' tables is found");
	DROP TRIGGER who ON public.parts_orders;
	REVOKE TRIGGER ON public.parts_orders FROM regress_app;
	REVOKE TRIGGER ON public.parts_requests FROM regress_app;
	$slow_way
	END
query($node, "$hints \\gexec");
is(query($node, $hints), $slow_way, 'and mended; its policies keep it on the SQL way');

done_testing();
