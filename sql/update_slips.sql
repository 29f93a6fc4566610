\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
\pset format unaligned
\pset tuples_only on
INSERT INTO products (doc) VALUES
    (document('coat', variant('black/s', 40), variant('red/s', 30))),
    (document('hat', variant('black/m', 20)) || '{"status": "draft"}');
CREATE FUNCTION try(filter jsonb, update jsonb, array_filters jsonb = NULL) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    RAISE '% modified', modified_count FROM update_many('products', filter, update, array_filters);
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' / ', SQLERRM, nullif(hint, ''));
END
$$;

-- No update creates a SKU's field on the product, or an attribute outside attrs.
SELECT update_one('products', '{"_id": "coat"}', '{"$set": {"status": "off_shelf"}}');
SELECT try('{"_id": "coat"}', update) FROM unnest(ARRAY[
    '{"$inc": {"stock": -1}}', '{"$mul": {"price": 0.5}}', '{"$set": {"in_stock": false}}',
    '{"$set": {"Colour": "red"}}', '{"$set": {"attrs.size": "m"}}',
    '{"$set": {"skus.1.color": "blue"}}', '{"$unset": {"stock": 1}}']::jsonb[]) AS update;
SELECT try('{"_id": "hat"}', update) FROM unnest(ARRAY[
    '{"$set": {"status": "off_shelf"}}', '{"$set": {"Price": 5}}', '{"$set": {"compare_at_price": 25}}',
    '{"$set": {"sale_window": {"price": 5}}}', '{"$set": {"sale_window.price": 5}}',
    '{"$set": {"id": 7, "price_note": "net"}}']::jsonb[]) AS update;
SELECT try('{"_id": "hat"}', '{"$rename": {"status": "sku_id"}}');

-- Nor does one pass that would do nothing, or store its own operator.
SELECT try('{"_id": "coat"}', update) FROM unnest(ARRAY[
    '{"$set": {"skus.0.Price": 1}}', '{"$unset": {"skus.compare_at_price": 1}}',
    '{"$set": {"views": {"$inc": 1}}}', '{"$set": {"skus.0.status": "out_of_stock"}}',
    '{"$set": {"skus.0.status": "out_of_stock", "skus.0.stock": 0}}']::jsonb[]) AS update;

-- A field that the product has, or that the catalog lists, is its own.
SELECT try('{"status": "draft"}', '{"$set": {"status": "live"}}');
BEGIN;
SELECT alter_catalog('products', filter_fields => '{status}');
SELECT try('{"status": {"$ne": "draft"}}', '{"$set": {"status": "live"}}');
ROLLBACK;

-- A slip under a negation would change every product.  Elsewhere it changes none.
SELECT try(filter, '{"$mul": {"skus.$[].price": 0.5}}') FROM unnest(ARRAY[
    '{"skus.attrs.color": {"$ne": "blak"}}', '{"skus.attrs.color": {"$nin": ["red", "blak"]}}',
    '{"$nor": [{"skus": {"$elemMatch": {"attrs.color": "blak"}}}]}',
    '{"skus.attrs": {"$ne": {"color": "blak"}}}', '{"skus.status": {"$ne": "offshelf"}}',
    '{"color": {"$ne": "black"}}', '{"stock": null}',
    '{"skus.attrs.color": {"$ne": "Red"}}', '{"skus.attrs.color": "blak"}']::jsonb[]) AS filter;
SELECT try('{"id": {"$ne": "hat"}}', '{"$mul": {"skus.$[].price": 0.5}}');
SELECT try('{}', '{"$mul": {"skus.$[s].price": 0.5}}', filters) FROM unnest(ARRAY[
    '[{"s.attrs.color": {"$ne": "blak"}}]', '[{"s.color": {"$ne": "black"}}]',
    '[{"s.attrs.color": {"$ne": "black"}}]']::jsonb[]) AS filters;
SELECT try('{}', '{"$pull": {"skus": {"attrs.color": {"$not": {"$eq": "blak"}}, "price": 30}}}');

-- What JSON cannot hold is no operand.
SELECT try('{}', '{"$max": {"n": {"$numberDouble": "Infinity"}}}'),
       try('{"n": {"$lt": {"$numberDouble": "NaN"}}}', '{"$set": {"n": 1}}'),
       try('{"at": {"$ne": {"$date": "yesterday"}}}', '{"$set": {"n": 1}}');
