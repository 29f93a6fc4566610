"""Each peer's best correct statement for each workload.

$1 and $2 are a product and its SKU; an order has two more pairs, and its key in $7.
"""

import json
from typing import Any

from workloads import (
    COMMON,
    FACET_CATEGORY,
    FACET_FIELDS,
    FACET_PRICES,
    PRICES,
    RARE,
)

Json = dict[str, Any]
LINES = (("$1", "$2"), ("$3", "$4"), ("$5", "$6"))


def sku_path(name: str) -> str:
    return name if name == "status" else f"attrs.{name}"


def sku_with(values: dict[str, str]) -> Json:
    return {"skus": {"$elemMatch": {sku_path(k): v for k, v in values.items()}}}


def sku_priced(prices: tuple[int, int]) -> Json:
    return {"skus": {"$elemMatch": {"price": {"$gte": prices[0], "$lte": prices[1]}}}}


FACET_FILTER = {"category": FACET_CATEGORY, **sku_priced(FACET_PRICES)}


def literal(value: object) -> str:
    return f"'{json.dumps(value)}'"


def for_sku_store() -> dict[str, str]:
    lines = ", ".join(
        f"jsonb_build_object('product_id', {product}, 'sku_id', {sku}, 'quantity', 1)"
        for product, sku in LINES
    )
    fields = ",".join(f"skus.attrs.{name}" for name in FACET_FIELDS)
    count = "SELECT sku_store.count_products('products', {})".format
    return {
        "decrement": "SELECT * FROM sku_store.decrement_stock('products', $1, $2)",
        "hot": "CALL sku_store.flash_decrement('products', $1, $2)",
        "order": f"""
            SELECT outcome
            FROM sku_store.place_order('products', $7, jsonb_build_array({lines}))""",
        "get": "SELECT id, doc FROM products WHERE id = $1",
        "cheapest": f"""
            SELECT id, price, doc FROM sku_store.find(
                'products', {literal(sku_with(COMMON))}, '{{"skus.price": 1}}', 20)""",
        "price": count(literal(sku_priced(PRICES))),
        "combination": count(literal(sku_with(COMMON))),
        "facets": f"""
            SELECT value, products
            FROM sku_store.facets('products', {literal(FACET_FILTER)}, '{{{fields}}}')
            WHERE products > 0""",
        "rare": f"""
            SELECT id, doc
            FROM sku_store.find('products', {literal(sku_with(RARE))}, NULL, 100)""",
        "stock": """
            SELECT sum((sku -> 'stock')::bigint)
            FROM products, jsonb_array_elements(doc -> 'skus') AS sku""",
    }


def for_jsonb() -> dict[str, str]:
    def contains(values: dict[str, str]) -> str:
        attrs = {name: code for name, code in values.items() if name != "status"}
        sku = {"attrs": attrs, "status": values["status"]}
        return f"doc @> {literal({'skus': [sku]})}"

    common = " && ".join(f'@.{sku_path(k)} == "{v}"' for k, v in COMMON.items())
    priced = "$.skus[*] ? (@.price >= {} && @.price <= {})".format
    values = ", ".join(f"(attrs ->> '{name}')" for name in FACET_FIELDS)
    return for_sku_store() | {
        "decrement": "SELECT decrement($1, $2)",
        "hot": "SELECT decrement($1, $2)",
        "order": "SELECT place_order($7, $1, $2, $3, $4, $5, $6)",
        "cheapest": f"""
            SELECT id, (SELECT min(price::numeric) FROM jsonb_path_query(
                            doc, '$.skus[*] ? ({common}).price') AS price), doc
            FROM products WHERE {contains(COMMON)} ORDER BY 2, 1 LIMIT 20""",
        "price": f"SELECT count(*) FROM products WHERE doc @? '{priced(*PRICES)}'",
        "combination": f"SELECT count(*) FROM products WHERE {contains(COMMON)}",
        "facets": f"""
            SELECT value, count(*) FROM (
                SELECT DISTINCT id, value
                FROM products,
                     jsonb_path_query(doc, '{priced(*FACET_PRICES)}.attrs') AS attrs,
                     LATERAL (VALUES {values}) AS facet (value)
                WHERE doc @> {literal({"category": FACET_CATEGORY})}
                  AND value IS NOT NULL) AS pairs
            GROUP BY value""",
        "rare": f"""
            SELECT id, doc FROM products WHERE {contains(RARE)}
            ORDER BY id || '' LIMIT 100""",
    }


def for_tables() -> dict[str, str]:
    def equal(values: dict[str, str]) -> str:
        return " AND ".join(f"{name} = '{code}'" for name, code in values.items())

    count = "SELECT count(*) FROM (SELECT DISTINCT product_id FROM skus WHERE {}) AS p"
    priced = "price BETWEEN {} AND {}".format
    values = ", ".join(f"({name})" for name in FACET_FIELDS)
    decrement = """
        UPDATE skus
        SET stock = stock - 1,
            status = CASE stock WHEN 1 THEN 'out_of_stock' ELSE status END
        WHERE product_id = $1 AND sku_id = $2 AND status = 'in_stock'
        RETURNING 'ok', stock, status, price"""
    return {
        "decrement": decrement,
        "hot": decrement,
        "order": for_jsonb()["order"],
        "get": "SELECT id, doc FROM documents WHERE id = $1",
        # Walks the index in price order, and stops at the 20th product.
        "cheapest": f"""
            SELECT product_id, price, (SELECT doc FROM documents WHERE id = product_id)
            FROM (SELECT product_id, price FROM skus AS s
                  WHERE {equal(COMMON)} AND NOT EXISTS (
                      SELECT FROM skus
                      WHERE product_id = s.product_id AND {equal(COMMON)}
                        AND (price, sku_id) < (s.price, s.sku_id) OFFSET 0)
                  ORDER BY price, product_id LIMIT 20) AS page""",
        "price": count.format(priced(*PRICES)),
        "combination": count.format(equal(COMMON)),
        "facets": f"""
            SELECT value, count(*) FROM (
                SELECT DISTINCT id, value
                FROM products JOIN skus ON product_id = id,
                     LATERAL (VALUES {values}) AS facet (value)
                WHERE category = '{FACET_CATEGORY}' AND {priced(*FACET_PRICES)}
                  AND value IS NOT NULL) AS pairs
            GROUP BY value""",
        "rare": f"""
            SELECT product_id, (SELECT doc FROM documents WHERE id = product_id)
            FROM (SELECT DISTINCT product_id FROM skus WHERE {equal(RARE)}
                  ORDER BY 1 LIMIT 100) AS page""",
        "stock": "SELECT sum(stock) FROM skus",
    }


def commands(*each: Json) -> str:
    return json.dumps({"commands": each})


def aggregate(*stages: Json) -> str:
    return commands({"aggregate": "products", "pipeline": stages, "cursor": {}})


def matching_skus(*conditions: Json) -> Json:
    return {"$filter": {"input": "$skus", "cond": {"$and": conditions}}}


def mongodb_facets() -> str:
    skus = matching_skus(
        {"$gte": ["$$this.price", FACET_PRICES[0]]},
        {"$lte": ["$$this.price", FACET_PRICES[1]]},
    )
    values = {"$setUnion": [f"$skus.attrs.{name}" for name in FACET_FIELDS]}
    return aggregate(
        {"$match": FACET_FILTER},
        {"$project": {"skus": skus}},
        {"$project": {"value": values}},
        {"$unwind": "$value"},
        {"$group": {"_id": "$value", "n": {"$sum": 1}}},
    )


def for_mongodb() -> dict[str, str]:
    def update(*lines: tuple[str, str]) -> Json:
        # The last unit also changes the status; no run gets that far.
        guard: Json = {"status": "in_stock", "stock": {"$gt": 1}}
        updates = [
            {
                "q": {"_id": product, "skus": {"$elemMatch": {"sku_id": sku, **guard}}},
                "u": {"$inc": {"skus.$.stock": -1}},
            }
            for product, sku in lines
        ]
        return {"update": "products", "updates": updates}

    decrement = commands(update(LINES[0]) | {"writeConcern": {"w": 1, "j": True}})
    order = {"insert": "orders", "documents": [{"_id": "$7", "lines": LINES}]}
    common = matching_skus(
        *({"$eq": [f"$$this.{sku_path(k)}", v]} for k, v in COMMON.items())
    )
    lowest = {"$min": {"$map": {"input": common, "in": "$$this.price"}}}
    find: Json = {"find": "products", "singleBatch": True}
    return {
        "decrement": decrement,
        "hot": decrement,
        "order": commands(order, update(*LINES)),
        "get": commands({"find": "products", "filter": {"_id": "$1"}}),
        # Sorting by "skus.price" would rank a product by SKUs that do not match.
        "cheapest": aggregate(
            {"$match": sku_with(COMMON)},
            {"$project": {"n": lowest, "doc": "$$ROOT"}},
            {"$sort": {"n": 1, "_id": 1}},
            {"$limit": 20},
        ),
        "price": commands({"count": "products", "query": sku_priced(PRICES)}),
        "combination": commands({"count": "products", "query": sku_with(COMMON)}),
        "facets": mongodb_facets(),
        "rare": commands(
            find | {"filter": sku_with(RARE), "sort": {"_id": 1}, "limit": 100}
        ),
        "stock": aggregate(
            {"$group": {"_id": None, "n": {"$sum": {"$sum": "$skus.stock"}}}}
        ),
    }


MONGODB_INDEXES = (
    [f"skus.{sku_path(name)}" for name in (*COMMON, "capacity")],
    ["skus.price"],
    ["category", "skus.price"],
)
