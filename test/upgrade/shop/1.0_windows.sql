-- A field of the shop's own that has the name of 2.0's sale windows.
SELECT sku_store.update_one(catalog, '{"_id": "p7"}', '{"$set": {"skus.0.sale_window": "summer"}}')
FROM unnest('{products,parted}'::regclass[]) AS catalog;
