-- The shop's own field sale_window stays, and stops no sale or edit.
SELECT outcome, price FROM decrement_stock(:'catalog', 'p7', 'p7-a');
SELECT doc #> '{skus,0,sale_window}'
FROM update_one(:'catalog', '{"_id": "p7"}', '{"$set": {"skus.0.price": 5}}');
