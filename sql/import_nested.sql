\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql

-- Sizes within colours take what their colour has, but for its code and its total.
SELECT fresh('{"data": [
  {"id": "coat", "price": 80, "variants": [
    {"_id": "v1", "color": "Teal", "stock": 2,
     "sizes": [{"size": "S", "quantity": 0}, {"size": "M", "quantity": 2, "price": 85}]},
    {"_id": "v2", "color": "Rust", "active": false, "sizes": [{"size": "S", "quantity": 4}]}]},
  {"id": "cap", "price": 9, "salePrice": 7, "colors": [
    {"name": "Teal", "sizes": [{"name": "M", "inStock": true}, {"name": "L", "inStock": false}]}]}
], "page": 1}');
TABLE listing;

-- Any list is taken whose objects have variants, and any one name for a quantity.
SELECT count(*) > 0 FROM fresh('{"id": "top", "styles": [
  {"color": {"color": "Teal", "image": "t.jpg"}, "sizes": [{"size": "S", "stockCount": 3, "price": 7}]}]}');
TABLE listing;

-- Dotted names, a name that is also the id, and one that the file lacks.
SELECT fresh('[{"name": "Oak stool", "cost": {"gross": 25}, "items": [{"sku": "O-1", "left": {"units": 3}}]}]',
             '{"fields": {"_id": "name", "skus": "items", "price": "cost.gross",
                          "stock": "left.units", "barcode": "ean"}}');
TABLE listing;

-- MongoDB's binary UUID, and the images of Shopify's Admin API.
SELECT fresh('{"_id": {"$binary": {"base64": "ABEiM0RVRneImaq7zN3u/w==", "subType": "04"}}, "price": 1, "stock": 1}
{"handle": "jug", "options": [{"name": "Size"}], "images": [{"id": 5, "src": "s.jpg"}, {"id": 6, "src": "l.jpg"}], "variants": [{"option1": "S", "sku": "s", "price": "3", "image_id": 5, "inventory_quantity": 1}, {"option1": "L", "sku": "l", "price": "4", "image_id": 6, "inventory_quantity": 1}]}');
SELECT id, jsonb_path_query_array(doc, '$.skus[*].image') FROM products ORDER BY id;

-- A list that follows the products is not more of them.
SELECT fresh('{"data": {"products": [{"id": "a", "price": 1, "stock": 1}]}, "results": [{"id": "b", "price": 2}]}');
SELECT id FROM products;
