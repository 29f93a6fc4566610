-- A request and an order are replayed; a hold is confirmed, or given back.
SELECT stock, replayed FROM decrement_stock(:'catalog', 'p1', 'p1-a', 2, 'request-1');
SELECT outcome, replayed FROM place_order(:'catalog', 'paid',
    '[{"product_id": "p2", "sku_id": "p2-a", "quantity": 3}]');
SAVEPOINT held;
SELECT outcome FROM confirm_order(:'catalog', 'held');
SELECT doc #> '{skus,0,stock}' FROM :catalog WHERE id = 'p3';
ROLLBACK TO held;
SELECT outcome FROM cancel_order(:'catalog', 'held');
SELECT outcome FROM cancel_order(:'catalog', 'paid');
SELECT doc #> '{skus,0,stock}' FROM :catalog WHERE id IN ('p2', 'p3') ORDER BY id;
