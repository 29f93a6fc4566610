-- An old order is revived with the units that it had when it expired.
SELECT outcome, lines -> 0 -> 'returned', lines -> 0 -> 'stock' FROM revive_order(:'catalog', 'lapsed');
