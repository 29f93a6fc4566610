#!/usr/bin/python3
"""Checks that we answer as MongoDB did in the recordings.

Connects by the PG* variables to a database that has the extension, and leaves
nothing in it.
"""

import argparse
import copy
import json
import sys

import psycopg
from psycopg.types.json import Jsonb

import cases
import extended
import patterns
import recording

FILTER_QUERIES = {
    "matches": "SELECT doc ->> '_id' FROM plain WHERE sku_store.matches(doc, %s)",
    "find": "SELECT id FROM sku_store.find('products', %s, page_size => 100)",
}


def attempt(connection, query, arguments):
    """The rows, or the SQLSTATE."""
    try:
        with connection.transaction():
            return connection.execute(query, arguments).fetchall()
    except psycopg.DatabaseError as error:
        return error.sqlstate


def load(connection, products):
    for name, codes in cases.VOCABULARY.items():
        connection.execute("SELECT sku_store.define_attr(%s, %s)", [name, codes])
    connection.execute(
        "SELECT sku_store.create_catalog('products',"
        " filter_fields => '{category,brand,tags,a,b.a,c}')"
    )
    connection.execute("CREATE TABLE plain (doc jsonb)")
    for table in "products", "plain":
        connection.execute(
            f"INSERT INTO {table} (doc) SELECT jsonb_array_elements(%s)",
            [Jsonb(products)],
        )


def replay_filters(connection, products, query):
    # So small a catalog would otherwise never be searched by its indexes.
    connection.execute("SET enable_seqscan = off; SET jit = off")
    for filter_, answer in recording.read("filters"):
        got = attempt(connection, query, [Jsonb(filter_)])
        if isinstance(got, list):
            got = recording.mask(products, {id_ for id_, in got})
        yield filter_, answer or "22023", got


def replay_patterns(connection):
    texts = [{"_id": n, "a": text} for n, text in enumerate(patterns.TEXTS)]
    query = """SELECT doc -> '_id' FROM jsonb_array_elements(%s) AS doc
               WHERE sku_store.matches(doc, %s)"""
    for condition, answer in recording.read("patterns"):
        got = attempt(connection, query, [Jsonb(texts), Jsonb({"a": condition})])
        if isinstance(got, list):
            got = recording.mask(texts, {id_ for id_, in got})
        yield condition, answer or "2201B", got


def is_valid(product):
    skus = product["skus"]
    combinations = {tuple(sorted(sku["attrs"].items())) for sku in skus}
    return 0 < len(skus) == len(combinations) and all(
        (sku["stock"] or 0) >= 0 for sku in skus
    )


def expected_of_update(before, operators, answer):
    """MongoDB's answer, with the differences that docs/mongodb.md lists."""
    if answer is None:
        return "22023"
    after = copy.deepcopy(before)
    recording.apply_changes(after, answer[2])
    if not all(map(is_valid, after.values())):
        return "23514"
    for product in after.values():
        for sku in product["skus"]:
            if sku["status"] != "off_shelf" and sku["stock"] is not None:
                sku["status"] = "in_stock" if sku["stock"] else "out_of_stock"
    changes = list(recording.changes(before, after))
    modified = answer[1]
    if operators & {"$push", "$unset"}:
        modified = len({path[0] for path, *_ in changes})
    return [answer[0], modified, changes]


def replay_updates(connection):
    before = dict(connection.execute("SELECT id, doc FROM products"))
    for call, *arguments, answer in recording.read("updates"):
        query = f"SELECT * FROM sku_store.{call}('products', %s, %s, %s)"
        bound = [None if value is None else Jsonb(value) for value in arguments]
        with connection.transaction(force_rollback=True):
            got = attempt(connection, query, bound)
            if isinstance(got, list):
                after = dict(connection.execute("SELECT id, doc FROM products"))
                for product in after.values():
                    for sku in product["skus"]:
                        sku.pop("_sku_store", None)  # ours, once the stock has moved
                got = [*got[0][:2], list(recording.changes(before, after))]
        expected = expected_of_update(before, set(arguments[1]), answer)

        # MongoDB stops at the first product that it cannot change; we may have
        # stopped before that, at one whose result is not valid.
        if answer is None and call == "update_many" and got == "23514":
            expected = got
        yield [call, *arguments], expected, got


def replay_extended(connection):
    products, *calls = recording.read("extended")
    lines = "\n".join(map(json.dumps, products))
    connection.execute("SELECT sku_store.create_catalog('typed', 9, '{at,times,n}')")
    connection.execute("SELECT sku_store.import('typed', %s)", [lines])
    stored = extended.comparable(dict(connection.execute("SELECT id, doc FROM typed")))
    for call, *arguments, answer in calls:
        bound = list(map(Jsonb, arguments))
        with connection.transaction(force_rollback=True):
            if call == "find":
                query = "SELECT id::int FROM sku_store.find('typed', %s, %s)"
                got = [id_ for id_, in connection.execute(query, bound)]
            else:
                query = "SELECT doc FROM sku_store.update_one('typed', %s, %s)"
                ((doc,),) = connection.execute(query, bound)
                before = stored[doc["_id"]]
                got = list(recording.changes(before, extended.comparable(doc)))
        yield [call, *arguments], answer, got


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = [*FILTER_QUERIES, "updates", "patterns", "extended"]
    parser.add_argument("what", choices=kinds)
    what = parser.parse_args().what
    products = recording.read("products")

    with psycopg.connect() as connection, connection.transaction(force_rollback=True):
        load(connection, products)
        if what == "updates":
            results = list(replay_updates(connection))
        elif what == "extended":
            results = list(replay_extended(connection))
        elif what == "patterns":
            results = list(replay_patterns(connection))
        else:
            results = list(replay_filters(connection, products, FILTER_QUERIES[what]))

    wrong = [result for result in results if any(recording.changes(*result[1:]))]
    for case, expected, got in wrong:
        print(json.dumps(case), file=sys.stderr)
        print(f"  MongoDB: {expected}\n  we:      {got}", file=sys.stderr)
    print(f"{len(results) - len(wrong)} of {len(results)} agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
