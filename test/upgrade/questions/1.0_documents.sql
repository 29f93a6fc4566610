-- Products are whole, and the revisions that clients hold are current.
SELECT id, version, doc #- '{_sku_store}' #- '{skus,0,_sku_store}' #- '{skus,1,_sku_store}'
FROM :catalog ORDER BY id;
SELECT outcome FROM revisions, put_product(:'catalog',
    (SELECT doc || '{"name": "New"}' FROM :catalog WHERE id = 'p4'), revision)
WHERE revisions.id = 'p4';
