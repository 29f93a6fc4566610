"""MongoDB's indexes, and its best correct command for each workload.

In an answer, _id and n are what the peers are compared by.
"""

import json
import time
from collections.abc import Sequence

from conditions import (
    FACET_FILTER,
    LINES,
    LISTING_FILTER,
    Json,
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
    WORD,
)

INDEXES = (
    [f"skus.{sku_path(name)}" for name in (*COMMON, "capacity")],
    ["skus.price"],
    ["skus.sku_id"],
    ["category", "skus.price"],
    ["category", "created_at"],
    # A text index knows no prefixes, so the application stores each product's words.
    ["words", "created_at"],
)
HOLDS = {
    "name": "holds",
    "key": {"expires_at": 1},
    "partialFilterExpression": {"state": "held"},
}
CARD = {"name": 1, "image": {"$first": "$images"}}
DURABLE = {"writeConcern": {"w": 1, "j": True}}


def commands(*each: Json) -> str:
    return json.dumps({"commands": each})


def aggregate(*stages: Json) -> str:
    return commands({"aggregate": "products", "pipeline": stages, "cursor": {}})


def matching_skus(*conditions: Json) -> Json:
    return {"$filter": {"input": "$skus", "cond": {"$and": conditions}}}


def facets() -> str:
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


def newest(condition: Json) -> str:
    visible = matching_skus({"$ne": ["$$this.status", "off_shelf"]})
    return aggregate(
        {"$match": condition | {
            "skus": {"$elemMatch": {"status": {"$ne": "off_shelf"}}}}},
        {"$sort": {"created_at": -1}},
        {"$limit": 20},
        {"$project": CARD | {
            "n": {"$min": {"$map": {"input": visible, "in": "$$this.price"}}},
            "in_stock": {"$in": ["in_stock", "$skus.status"]},
        }},
    )


def listing() -> str:
    def count_by(value: object) -> Json:
        return {"$group": {"_id": value, "n": {"$sum": 1}}}

    skus = matching_skus({"$eq": ["$$this.status", "in_stock"]})
    bucket = {"$switch": {"branches": [
        {"case": {"$gte": ["$$this", bound]}, "then": f"bucket {number}"}
        for number, bound in reversed(list(enumerate(BUCKETS, 1)))
    ]}}
    values = {"$setUnion": [
        ["total", "$brand"],
        *(f"$skus.attrs.{name}" for name in LISTING_ATTRS),
        {"$map": {"input": "$skus.price", "in": bucket}},
    ]}
    return aggregate(
        {"$match": LISTING_FILTER},
        {"$project": CARD | {"brand": 1, "skus": skus}},
        {"$project": {"name": 1, "image": 1, "value": values,
                      "n": {"$min": "$skus.price"}, "high": {"$max": "$skus.price"}}},
        {"$facet": {
            "page": [{"$sort": {"n": 1, "_id": 1}}, {"$limit": 20},
                     {"$unset": ["value", "high"]}],
            "counts": [{"$unwind": "$value"}, count_by("$value")],
            "min": [{"$group": {"_id": "min", "n": {"$min": "$n"}}}],
            "max": [{"$group": {"_id": "max", "n": {"$max": "$high"}}}],
        }},
    )


def last_unit() -> str:
    """One command that is right whether or not the unit is the last."""
    sku = {"sku_id": "$2", "status": "in_stock"}
    return commands({"update": "products", **DURABLE, "updates": [{
        "q": {"_id": "$1", "skus": {"$elemMatch": sku}},
        "u": {"$inc": {"skus.$[sold].stock": -1},
              "$set": {"skus.$[last].status": "out_of_stock"}},
        "arrayFilters": [{"sold.sku_id": "$2"}, {"last.sku_id": "$2", "last.stock": 1}],
    }]})


def count_update(sku_id: str, count: int) -> Json:
    """A feed's row.  It may set the status: no SKU off the shelf is counted."""
    status = "in_stock" if count else "out_of_stock"
    return {
        "q": {"skus.sku_id": sku_id},
        "u": {"$set": {"skus.$.stock": count, "skus.$.status": status}},
    }


def change_skus(lines: Sequence[tuple[str, str]], guard: Json, **changes: int) -> Json:
    updates = [
        {
            "q": {"_id": product, "skus": {"$elemMatch": {"sku_id": sku, **guard}}},
            "u": {"$inc": {f"skus.$.{name}": by for name, by in changes.items()}},
        }
        for product, sku in lines
    ]
    return {"update": "products", "updates": updates}


def new_order(**more: object) -> Json:
    return {"insert": "orders", "documents": [{"_id": "$7", "lines": LINES, **more}]}


def advance_order(old: str, new: str) -> Json:
    update = {"q": {"_id": "$7", "state": old}, "u": {"$set": {"state": new}}}
    return {"update": "orders", "updates": [update]}


def for_mongodb() -> dict[str, str]:
    # This is cheaper than last_unit(), which a shop would run when it refuses.
    plenty = {"status": "in_stock", "stock": {"$gt": 1}}
    decrement = commands(change_skus(LINES[:1], plenty, stock=-1) | DURABLE)
    expiry = {"$date": 1000 * int(time.time() + 15 * 60)}
    common = matching_skus(
        *({"$eq": [f"$$this.{sku_path(k)}", v]} for k, v in COMMON.items())
    )
    lowest = {"$min": {"$map": {"input": common, "in": "$$this.price"}}}
    find: Json = {"find": "products", "singleBatch": True}
    return {
        "decrement": decrement,
        "hot": decrement,
        "last": last_unit(),
        "feed": json.dumps({"collection": "products"}),
        "order": commands(new_order(), change_skus(LINES, plenty, stock=-1)),
        "hold": commands(
            new_order(state="held", expires_at=expiry),
            change_skus(LINES, plenty, stock=-1, promised=1),
        ),
        "confirm": commands(advance_order("held", "confirmed") | DURABLE),
        "ship": commands(
            advance_order("confirmed", "shipped"), change_skus(LINES, {}, promised=-1)
        ),
        "get": commands({"find": "products", "filter": {"_id": "$1"}}),
        # Sorting by "skus.price" would rank a product by SKUs that do not match.
        "cheapest": aggregate(
            {"$match": sku_with(COMMON)},
            {"$project": {"n": lowest, "doc": "$$ROOT"}},
            {"$sort": {"n": 1, "_id": 1}},
            {"$limit": 20},
        ),
        "newest": newest({"category": CATEGORY}),
        "search": newest({"$and": [
            {"words": WORD}, {"words": {"$regex": f"^{PREFIX}", "$options": ""}}]}),
        "listing": listing(),
        "price": commands({"count": "products", "query": sku_priced(PRICES)}),
        "combination": commands({"count": "products", "query": sku_with(COMMON)}),
        "facets": facets(),
        "rare": commands(
            find | {"filter": sku_with(RARE), "sort": {"_id": 1}, "limit": 100}
        ),
        "stock": aggregate(
            {"$group": {"_id": None, "n": {"$sum": {"$sum": "$skus.stock"}}}}
        ),
    }
