SELECT define_label('color', 'grey', 'zh', '灰色'), merge_value('color', 'gray', 'grey');

-- Before PostgreSQL 17, the keys' fields cannot change under a view.
DROP VIEW everything;
SELECT configure_catalog(catalog, '{"sort_fields": ["name"], "text_fields": ["name"]}')
FROM unnest('{products,parted}'::regclass[]) AS catalog;
CREATE VIEW everything AS SELECT * FROM products;
