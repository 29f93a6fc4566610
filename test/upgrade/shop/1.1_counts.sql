-- A ledger, and a count that finds 3 of the 4 units that are held.
SELECT configure_catalog(catalog, '{"ledger": true}'),
       place_order(catalog, 'short', '[{"product_id": "p6", "sku_id": "p6-a", "quantity": 4}]',
                   hold => '50 years')
FROM unnest('{products,parted}'::regclass[]) AS catalog;
SELECT update_skus(catalog, '[{"sku_id": "p6-a", "on_hand": 3}]')
FROM unnest('{products,parted}'::regclass[]) AS catalog;
