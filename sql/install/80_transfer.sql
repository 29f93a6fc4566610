-- Import and export.

CREATE FUNCTION sku_store.import(catalog regclass, data text, options jsonb DEFAULT '{}')
RETURNS jsonb
LANGUAGE c VOLATILE PARALLEL UNSAFE
AS 'MODULE_PATHNAME', 'sku_import';

COMMENT ON FUNCTION sku_store.import(regclass, text, jsonb) IS
'Stores the products of a JSON or CSV file, and returns a report. Options: format, learn, on_error, mode, stock, counted_at, untracked, backorders, dry_run, fields, decimal.';

CREATE FUNCTION sku_store.import_bytes(catalog regclass, data bytea, options jsonb DEFAULT '{}')
RETURNS jsonb
LANGUAGE c VOLATILE PARALLEL UNSAFE
AS 'MODULE_PATHNAME', 'sku_import_bytes';

COMMENT ON FUNCTION sku_store.import_bytes(regclass, bytea, jsonb) IS
'Like import(), for a file as it was saved: UTF-8, UTF-16, or what the option "encoding" names.';

CREATE FUNCTION sku_store.export(catalog regclass, format text DEFAULT 'jsonl', filter jsonb DEFAULT '{}')
RETURNS SETOF text
LANGUAGE c STABLE PARALLEL RESTRICTED
AS 'MODULE_PATHNAME', 'sku_export';

COMMENT ON FUNCTION sku_store.export(regclass, text, jsonb) IS
'The lines of a file of the matching products in id order: ''jsonl'' has a line for each product, ''csv'' a row for each SKU.';

