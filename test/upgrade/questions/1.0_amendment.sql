-- An old hold is amended, and then expires.
SELECT outcome, lines->0->'stock', lines->1->'stock' FROM amend_order(:'catalog', 'held',
    '[{"product_id": "p3", "sku_id": "p3-a", "quantity": 1},
      {"product_id": "p4", "sku_id": "p4-a", "quantity": 2}]', '0', 'change');
SELECT outcome, replayed, lines->0->'quantity' FROM place_order(:'catalog', 'held',
    '[{"product_id": "p3", "sku_id": "p3-a", "quantity": 4}]', '50 years');
SELECT expire_holds(:'catalog');
SELECT doc #> '{skus,0,stock}' FROM :catalog WHERE id IN ('p3', 'p4');
