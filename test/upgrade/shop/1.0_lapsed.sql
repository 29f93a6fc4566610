-- A hold that expired after one of its three units was cancelled.
SELECT sku_store.place_order(catalog, 'lapsed',
           '[{"product_id": "p8", "sku_id": "p8-a", "quantity": 3}]', hold => '0'),
       sku_store.cancel_order(catalog, 'lapsed',
           '[{"product_id": "p8", "sku_id": "p8-a", "quantity": 1}]', 'one-less'),
       sku_store.expire_holds(catalog)
FROM unnest('{products,parted}'::regclass[]) AS catalog;
