"""The best correct statement of each PostgreSQL peer for each workload.

A page is of cards: a product's name, first image and lowest price, and whether it is
in stock.  SKUs that are off the shelf do not exist for it.
"""

import json

from conditions import (
    FACET_FILTER,
    LINES,
    LISTING_FILTER,
    sku_path,
    sku_priced,
    sku_with,
)
from workloads import (
    BUCKETS,
    CATEGORY,
    COMMON,
    FACET_FIELDS,
    FACET_PRICES,
    LISTING_ATTRS,
    PREFIX,
    PRICES,
    RARE,
    TYPED,
    WORD,
)

TEXT_QUERY = f"to_tsquery('simple', '{WORD} & {PREFIX}:*')"
ORDERS_BY_HAND = {
    "order": "SELECT place_order($7, $1, $2, $3, $4, $5, $6)",
    "hold": "SELECT hold_order($7, $1, $2, $3, $4, $5, $6)",
    # With "=", the plan could walk the index of all open holds.
    "confirm": """
        UPDATE orders SET state = 'confirmed'
        WHERE id = $7 AND state IS NOT DISTINCT FROM 'held' RETURNING 'ok'""",
    "ship": "SELECT ship_order($7)",
}


def literal(value: object) -> str:
    return f"'{json.dumps(value)}'"


def listing(**request: object) -> str:
    request |= {"page_size": 20, "fields": ["name", "images.0"]}
    return f"SELECT sku_store.listing('products', {literal(request)})"


def listing_by_hand(matches: str, card: str) -> str:
    """From one pass over the matching SKUs: (id, brand, price, attributes...)."""
    bounds = f"'{{{','.join(map(str, BUCKETS))}}}'::numeric[]"
    facets = "".join(
        f"""
        UNION ALL SELECT {value}, count(*), NULL
        FROM (SELECT DISTINCT id, {value} FROM matches) AS pairs GROUP BY 1"""
        for value in (*LISTING_ATTRS, "bucket")
    )
    return f"""
        WITH matches AS MATERIALIZED (
            SELECT *, 'bucket ' || width_bucket(price, {bounds}) AS bucket
            FROM ({matches}) AS skus),
        found AS MATERIALIZED (
            SELECT id, brand, min(price) AS low, max(price) AS high
            FROM matches GROUP BY id, brand)
        SELECT id COLLATE "default", low,
               (SELECT {card} FROM products WHERE id = page.id)
        FROM (SELECT id, low FROM found ORDER BY low, id LIMIT 20) AS page
        UNION ALL SELECT unnest('{{total,min,max}}'::text[]), unnest(figures), NULL
        FROM (SELECT ARRAY[count(*), min(low), max(high)] AS figures
              FROM found) AS whole
        UNION ALL SELECT brand, count(*), NULL FROM found GROUP BY 1 {facets}"""


def for_sku_store() -> dict[str, str]:
    lines = ", ".join(
        f"jsonb_build_object('product_id', {product}, 'sku_id', {sku}, 'quantity', 1)"
        for product, sku in LINES
    )
    fields = ",".join(f"skus.attrs.{name}" for name in FACET_FIELDS)
    count = "SELECT sku_store.count_products('products', {})".format
    decrement = "SELECT * FROM sku_store.decrement_stock('products', $1, $2)"
    newest = {"created_at": -1}
    return {
        "decrement": decrement,
        "last": decrement,
        "feed": "SELECT count(*) FROM sku_store.update_skus('products', $1::jsonb)",
        "hot": "CALL sku_store.flash_decrement('products', $1, $2)",
        "order": f"""
            SELECT outcome
            FROM sku_store.place_order('products', $7, jsonb_build_array({lines}))""",
        "hold": f"""
            SELECT outcome FROM sku_store.place_order(
                'products', $7, jsonb_build_array({lines}), '15 minutes')""",
        "confirm": "SELECT outcome FROM sku_store.confirm_order('products', $7)",
        "ship": "SELECT outcome FROM sku_store.ship_order('products', $7)",
        "get": "SELECT id, doc FROM products WHERE id = $1",
        "cheapest": f"""
            SELECT id, price, doc FROM sku_store.find(
                'products', {literal(sku_with(COMMON))}, '{{"skus.price": 1}}', 20)""",
        "newest": listing(filter={"category": CATEGORY}, sort=newest, total=False),
        "search": listing(text=f"{WORD} {PREFIX}", sort=newest, total=False),
        **{work: listing(text=typed, total=False) for work, typed in TYPED.items()},
        "listing": listing(
            filter=LISTING_FILTER,
            sort={"skus.price": 1},
            facets=[*(f"skus.attrs.{name}" for name in LISTING_ATTRS), "brand"],
            price_buckets=BUCKETS,
        ),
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

    def newest(condition: str) -> str:
        return f"""
            SELECT id, price, in_stock, {card}
            FROM (SELECT id, doc FROM products
                  WHERE {condition} AND doc @? '{visible}'
                  ORDER BY doc ->> 'created_at' DESC LIMIT 20) AS page,
                 LATERAL (SELECT min((sku -> 'price')::numeric) AS price,
                                 bool_or(sku ->> 'status' = 'in_stock') AS in_stock
                          FROM jsonb_path_query(doc, '{visible}') AS sku) AS skus"""

    card = "json_build_object('name', doc -> 'name', 'image', doc #> '{images,0}')"
    visible = '$.skus[*] ? (@.status != "off_shelf")'
    words = "to_tsvector('simple', (doc ->> 'name') || ' ' || (doc ->> 'brand'))"
    attrs = ", ".join(f"sku #>> '{{attrs,{name}}}' AS {name}" for name in LISTING_ATTRS)
    common = " && ".join(f'@.{sku_path(k)} == "{v}"' for k, v in COMMON.items())
    priced = "$.skus[*] ? (@.price >= {} && @.price <= {})".format
    values = ", ".join(f"(attrs ->> '{name}')" for name in FACET_FIELDS)
    shared = {work: sql for work, sql in for_sku_store().items() if work not in TYPED}
    return shared | {
        "decrement": "SELECT decrement($1, $2)",
        "hot": "SELECT decrement($1, $2)",
        "last": "SELECT decrement($1, $2)",
        "feed": "SELECT apply_counts($1::jsonb)",
        **ORDERS_BY_HAND,
        "cheapest": f"""
            SELECT id, (SELECT min(price::numeric) FROM jsonb_path_query(
                            doc, '$.skus[*] ? ({common}).price') AS price), doc
            FROM products WHERE {contains(COMMON)} ORDER BY 2, 1 LIMIT 20""",
        "newest": newest(f"doc ->> 'category' = '{CATEGORY}'"),
        "search": newest(f"{words} @@ {TEXT_QUERY}"),
        "listing": listing_by_hand(f"""
            SELECT id, brand, (sku -> 'price')::numeric AS price, {attrs}
            FROM (SELECT id, doc ->> 'brand' AS brand, doc -> 'skus' AS skus
                  FROM products WHERE doc ->> 'category' = '{CATEGORY}' OFFSET 0) AS p,
                 jsonb_array_elements(skus) AS sku
            WHERE sku ->> 'status' = 'in_stock'""", card),
        "price": f"SELECT count(*) FROM products WHERE doc @? '{priced(*PRICES)}'",
        "combination": f"SELECT count(*) FROM products WHERE {contains(COMMON)}",
        "facets": f"""
            SELECT value, count(*) FROM (
                SELECT DISTINCT id, value
                FROM products,
                     jsonb_path_query(doc, '{priced(*FACET_PRICES)}.attrs') AS attrs,
                     LATERAL (VALUES {values}) AS facet (value)
                WHERE doc @> {literal({"category": CATEGORY})}
                  AND value IS NOT NULL) AS pairs
            GROUP BY value""",
        "rare": f"""
            SELECT id, doc FROM products WHERE {contains(RARE)}
            ORDER BY id || '' LIMIT 100""",
    }


def for_tables() -> dict[str, str]:
    def equal(values: dict[str, str]) -> str:
        return " AND ".join(f"{name} = '{code}'" for name, code in values.items())

    def newest(condition: str) -> str:
        return f"""
            SELECT id, price, in_stock, {card}
            FROM (SELECT id, created_at, name, images FROM products WHERE {condition}
                  ORDER BY created_at DESC) AS found,
                 LATERAL (SELECT min(price) AS price,
                                 bool_or(status = 'in_stock') AS in_stock
                          FROM skus
                          WHERE product_id = id AND status <> 'off_shelf') AS skus
            WHERE price IS NOT NULL ORDER BY created_at DESC LIMIT 20"""

    def ranked(typed: str) -> str:
        query = f"to_tsquery('simple', '{' & '.join(typed.split())}:*')"
        return f"""
            SELECT id, price, in_stock, {card}
            FROM (SELECT id, name, images, ts_rank(words, {query}, 1) AS rank
                  FROM products WHERE words @@ {query} ORDER BY rank DESC, id) AS found,
                 LATERAL (SELECT min(price) AS price,
                                 bool_or(status = 'in_stock') AS in_stock
                          FROM skus
                          WHERE product_id = id AND status <> 'off_shelf') AS skus
            WHERE price IS NOT NULL ORDER BY rank DESC, id LIMIT 20"""

    card = "json_build_object('name', name, 'image', images[1])"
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
        "last": decrement,
        "feed": """
            UPDATE skus
            SET stock = on_hand,
                status = CASE WHEN status = 'off_shelf' THEN status
                              WHEN on_hand = 0 THEN 'out_of_stock' ELSE 'in_stock' END
            FROM jsonb_to_recordset($1::jsonb) AS count (sku_id text, on_hand int)
            WHERE skus.sku_id = count.sku_id AND stock <> on_hand""",
        **ORDERS_BY_HAND,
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
        "newest": newest(f"category = '{CATEGORY}'"),
        "search": newest(f"words @@ {TEXT_QUERY}"),
        "ranked": ranked(TYPED["ranked"]),
        "broad": ranked(TYPED["broad"]),
        "listing": listing_by_hand(f"""
            SELECT id, brand, price, {", ".join(LISTING_ATTRS)}
            FROM products JOIN skus ON product_id = id
            WHERE category = '{CATEGORY}' AND status = 'in_stock'""", card),
        "price": count.format(priced(*PRICES)),
        "combination": count.format(equal(COMMON)),
        "facets": f"""
            SELECT value, count(*) FROM (
                SELECT DISTINCT id, value
                FROM products JOIN skus ON product_id = id,
                     LATERAL (VALUES {values}) AS facet (value)
                WHERE category = '{CATEGORY}' AND {priced(*FACET_PRICES)}
                  AND value IS NOT NULL) AS pairs
            GROUP BY value""",
        "rare": f"""
            SELECT product_id, (SELECT doc FROM documents WHERE id = product_id)
            FROM (SELECT DISTINCT product_id FROM skus WHERE {equal(RARE)}
                  ORDER BY 1 LIMIT 100) AS page""",
        "stock": "SELECT sum(stock) FROM skus",
    }
