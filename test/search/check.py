#!/usr/bin/python3
"""Checks searches against an oracle, under several plans, between writes.

The database must have the extension.  The catalog is made, and dropped if all
goes well.  The same seed gives the same run.
"""

import argparse
import collections
import functools
import json
import re
import sys
from decimal import Decimal

import psycopg
from psycopg.sql import SQL, Identifier, Literal
from psycopg.types.json import set_json_loads

import listing_oracle
import oracle
import text_oracle
import workload

# Without sorts, price order has to come from its index, however small the table.
METHODS = ["seqscan", "bitmapscan", "indexscan", "indexonlyscan", "sort"]
PLANS = {
    "chosen": METHODS,
    "sequential": ["seqscan", "sort"],
    "bitmap": ["bitmapscan", "sort"],
    "index": ["indexscan", "indexonlyscan"],
}

# Rounds go through these: how many SKUs its large products have, which the next
# one replaces, and its share of the filters.  The oracle is slow on the largest.
ROUNDS = [([127, 128], 1), ([129], 1.2), ([64, 65], 1.4), ([2048], 0.2), ([256], 1.2)]

FIND = """
    SELECT id, price, jsonb_path_query_array(matching_skus, '$[*].sku_id'), cursor
    FROM sku_store.find(%s, %s, %s, %s, %s)"""

# Shows that the indexes were tried at all.  Shards are counted on their own nodes.
INDEX_SCANS = """
    SELECT coalesce(sum(idx_scan), 0)
    FROM pg_stat_user_indexes s JOIN pg_class c ON c.oid = s.indexrelid
    WHERE c.relam = (SELECT oid FROM pg_am WHERE amname = %s)
      AND coalesce(pg_partition_root(s.relid), s.relid) = %s::regclass"""


def dumps(value):
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{dumps(value[key])}' for key in value) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dumps, value)) + "]"
    return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value)


class Search:
    """A filter, how it is to be listed, and the oracle's answers."""

    def __init__(self, work, products, shop):
        filter_ = work.filter()
        tree = oracle.parse(filter_)
        matches = [
            (product, oracle.matching_skus(tree, product))
            for product in products
            if tree.holds(product)
        ]
        prices = [sku["price"] for _, skus in matches for sku in skus]
        self.filter = dumps(filter_)
        sort = work.sort()
        self.sort = sort[0] if len(sort) == 1 else sort
        self.page_size = work.pick([1, 3, 7, 20, 20, 100])
        self.ids = [product["_id"] for product, _ in matches]
        self.rows = oracle.find(matches, sort)
        self.price_range = (min(prices, default=None), max(prices, default=None))
        self.fields = work.random.sample(workload.FACET_FIELDS, work.pick([1, 1, 2]))
        self.facets = sorted(
            row for field in self.fields for row in oracle.facet(tree, products, field)
        )
        self.listing = None
        if work.chance(0.4):
            self.listing = Listing(work, shop, work.chance(0.3))


class Listing:
    """A request for listing(), and the oracle's answers."""

    def __init__(self, work, shop, has_text):
        text = work.text() if has_text else ""
        self.corrections = shop.may_be_corrected(text)
        filter_ = {} if text and work.chance(0.6) else work.filter()
        # A listing refuses a price that is a string, and an unknown status.
        while re.search('"10"|"gone"', dumps(filter_)):
            filter_ = work.filter()
        filter_, question = self.in_the_answers_names(work, filter_)
        self.mentioned = question.tree.fields() | {"skus.status"}
        fields = work.random.sample(workload.FACET_FIELDS, work.pick([0, 1, 2, 4]))
        bounds = sorted(set(work.several(work.price, 0, 5)))
        self.page = {
            "filter": filter_,
            "text": text,
            "sort": work.sort(),
            "page_size": work.pick([1, 3, 7, 20]),
            "fields": ["skus.sku_id"],
        }
        self.counted = {"facets": fields}
        self.skip = work.pick([1, 5, 40])
        if work.chance(0.6):
            self.counted["price_buckets"] = bounds
        self.shop, self.question = shop, question
        self.answer = functools.cache(self.answer)

    def answer(self, text):
        """The rows, facets and prices for the text that was searched."""
        shown, question = list(self.shop.found(text)), self.question
        fields, bounds = self.counted["facets"], self.counted.get("price_buckets")
        return (
            question.rows(shown, self.page["sort"]),
            sorted(row for field in fields for row in question.facet(shown, field)),
            None if bounds is None else question.price(shown, bounds),
        )

    @staticmethod
    def in_the_answers_names(work, filter_):
        """The filter as it is asked, with price and in_stock, and what that means."""
        asked = {name.replace("skus.price", "price"): filter_[name] for name in filter_}
        in_stock = work.pick([None] * 4 + [True, False])
        if in_stock is not None:
            asked["in_stock"] = in_stock
        if in_stock:
            filter_ = {"$and": [filter_, {"skus.status": "in_stock"}]}
        return asked, listing_oracle.Question(filter_, in_stock is False)


class Checker:
    def __init__(self, connection, options):
        self.connection = connection
        self.options = options
        self.table = Identifier(options.catalog)
        self.catalog = self.table.as_string(connection)
        self.work = workload.Workload(options.seed, options.products)
        self.counts = collections.Counter()
        self.text_fields = workload.DEFAULT_TEXT_FIELDS

    def run(self, query, *arguments):
        cursor = self.connection.execute(query, arguments or None)
        return cursor.fetchall() if cursor.description else None

    def on_table(self, query, *arguments):
        return self.run(SQL(query).format(self.table), *arguments)

    def create(self):
        for name, codes in workload.VOCABULARY.items():
            self.run("SELECT sku_store.define_attr(%s, %s)", name, codes)
        self.run(
            "SELECT sku_store.create_catalog(%s, 2048, %s, partitions => %s)",
            self.options.catalog,
            workload.FILTER_FIELDS,
            self.options.partitions,
        )
        if self.options.after_create:
            self.run(self.options.after_create)
        if self.options.policy:
            self.run("CREATE ROLE shopper")
            self.on_table("GRANT SELECT ON {} TO shopper")
            self.on_table("ALTER TABLE {} ENABLE ROW LEVEL SECURITY")
            self.on_table("CREATE POLICY some_ids ON {} USING (id !~ '[37]$')")
        for id_ in self.work.ids:
            self.insert(self.work.product(id_))

    def configure(self):
        """After the first round, which so has search keys with other fields."""
        self.text_fields = workload.TEXT_FIELDS
        options = {"sort_fields": workload.SORT_FIELDS, "text_fields": self.text_fields}
        query = "SELECT sku_store.configure_catalog(%s, %s)"
        self.run(query, self.catalog, dumps(options))

    def insert(self, product):
        query = "INSERT INTO {} (id, doc) VALUES (%s, %s::jsonb)"
        self.on_table(query, product["_id"], dumps(product))

    def write_something(self, id_):
        work = self.work
        kind = work.pick(["put", "put", "delete", "sell", "reprice", "plain"])
        if kind == "put":
            query = "SELECT sku_store.put_product(%s, %s)"
            self.run(query, self.catalog, dumps(work.product(id_)))
        elif kind == "delete":
            self.on_table("DELETE FROM {} WHERE id = %s", id_)
        elif kind == "sell":
            query = "SELECT sku_store.decrement_stock(%s, %s, %s)"
            for sku_id in "k0", "k0a", "k0b", "k1":
                self.run(query, self.catalog, id_, sku_id)
        elif kind == "reprice":
            path = work.pick(["skus.0.price", "skus.$[].price"])
            update = {"$set": {path: work.price()}}
            query = "SELECT sku_store.update_one(%s, %s, %s)"
            self.run(query, self.catalog, dumps({"_id": id_}), dumps(update))
        else:
            # Other SKUs would be a stale copy, once the stock has moved.
            query = "UPDATE {} SET doc = jsonb_set(%s, ARRAY['skus'], doc -> 'skus')"
            self.on_table(query + " WHERE id = %s", dumps(work.product(id_)), id_)

    def write(self, round_, large_products):
        for _ in range(len(self.work.ids) // 4):
            with self.connection.transaction(force_rollback=self.work.chance(0.1)):
                self.write_something(self.work.pick(self.work.ids))
        self.on_table("DELETE FROM {} WHERE jsonb_array_length(doc -> 'skus') > 20")
        for count in large_products:
            self.insert(self.work.product(f"large{count}", count))
        if round_ % 3 != 2:
            self.on_table("VACUUM ANALYZE {}" if round_ % 3 == 0 else "VACUUM {}")

    def pages(self, search):
        """The first three pages, and as many rows again as there can be."""
        rows, after = [], None
        for size in [search.page_size] * 3 + [self.work.pick([1, 1, 1000])]:
            arguments = self.catalog, search.filter, dumps(search.sort), size, after
            page = self.run(FIND, *arguments)
            rows += [row[:3] for row in page]
            if len(page) < size:
                return rows, search.rows
            after = page[-1][3]
        return rows, search.rows[: len(rows)]

    def listing(self, listing, **more):
        query = "SELECT sku_store.listing(%s, %s)"
        return self.run(query, self.catalog, dumps({**listing.page, **more}))[0][0]

    def choices(self, listing, facets):
        """Choosing a value finds as many products as its facet said, and says."""
        for field in sorted(facets.keys() - listing.mentioned):
            for entry in self.work.random.sample(facets[field], len(facets[field]) > 0):
                choice = {field: entry["value"]}
                if field.startswith("skus.") and self.work.chance(0.5):
                    inner = {field.removeprefix("skus."): entry["value"]}
                    choice = {"skus": {"$elemMatch": inner}}
                filter_ = {"$and": [listing.page["filter"], choice]}
                page = self.listing(listing, filter=filter_, facets=[field])
                self.counts["choices"] += 1
                yield f"total of {choice}", [page["total"]], [entry["products"]]
                yield f"facet with {choice}", page["facets"][field], facets[field]

    def listing_answers(self, listing):
        size = listing.page["page_size"]
        page = self.listing(listing, **listing.counted)
        text = page.get("corrected", listing.page["text"])
        words = text_oracle.Box(text).words if "corrected" in page else None
        self.counts["corrections"] += words is not None
        if words not in listing.corrections:
            yield "corrected", [words], listing.corrections
        rows, expected_facets, price = listing.answer(text)
        facets = [
            (field, oracle.as_text(entry["value"]), entry["products"])
            for field, entries in page["facets"].items()
            for entry in entries
        ]
        yield "total", [page["total"]], [len(rows)]
        yield "facets", sorted(facets), expected_facets
        yield "price", [page.get("price")], [price]
        yield from self.choices(listing, page["facets"])

        for start in range(0, 4 * size, size):
            yield f"rows from {start}", page["products"], rows[start:start + size]
            yield "next", [page["next"] is not None], [len(rows) > start + size]
            if page["next"] is None:
                break
            page = self.listing(listing, after=page["next"], total=False)

        page = self.listing(listing, skip=listing.skip)
        yield "skip", page["products"], rows[listing.skip:listing.skip + size]
        yield "total with skip", [page["total"]], [len(rows)]
        if text:
            yield from self.pages_by_score(listing, rows)

    def pages_by_score(self, listing, rows):
        """The oracle has no score, but each match must come once, in one order."""
        def ids(page):
            return [product["id"] for product in page["products"]]

        whole = ids(self.listing(listing, sort=None, page_size=1000))
        yield "ids by score", sorted(whole), sorted(row["id"] for row in rows)
        paged, request = [], {"sort": None, "page_size": len(rows) // 3 + 1}
        for _ in range(3):
            page = self.listing(listing, **request)
            paged += ids(page)
            if not (request := request | {"after": page["next"]})["after"]:
                break
        yield "pages by score", paged, whole

    def answers(self, search):
        """Yields what was asked, our answer and the oracle's."""
        arguments = self.catalog, search.filter
        literal = SQL("SELECT id FROM {} WHERE sku_store.matches(doc, {})")
        literal = literal.format(self.table, Literal(search.filter))
        bound = SQL("EXECUTE bound({})").format(Literal(search.filter))
        yield "literal", sorted(id_ for id_, in self.run(literal)), search.ids

        if not self.options.custom_plans:
            self.run("SET plan_cache_mode = force_generic_plan")
        yield "bound", sorted(id_ for id_, in self.run(bound)), search.ids
        self.run("RESET plan_cache_mode")

        count = self.run("SELECT sku_store.count_products(%s, %s)", *arguments)
        yield "count_products", count, [(len(search.ids),)]
        prices = self.run("SELECT * FROM sku_store.price_range(%s, %s)", *arguments)
        yield "price_range", prices, [search.price_range]
        yield f"find by {search.sort}, {search.page_size} a page", *self.pages(search)

        query = "SELECT field, value, products FROM sku_store.facets(%s, %s, %s)"
        rows = self.run(query, *arguments, search.fields)
        yield "facets", sorted(rows), search.facets

    def check_listing(self, listing, plan):
        self.counts["listings"] += 1
        for name, got, expected in self.listing_answers(listing):
            self.counts["answers"] += 1
            if got != expected:
                request = dumps({**listing.page, **listing.counted})
                self.report(f"listing's {name}, {plan} plan: {request}", got, expected)

    def check(self, searches, plan):
        for method in METHODS:
            self.run(f"SET enable_{method} = {method in PLANS[plan]}")
        self.on_table(
            "PREPARE bound(jsonb) AS SELECT id FROM {} WHERE sku_store.matches(doc, $1)"
        )
        for search in searches:
            for name, got, expected in self.answers(search):
                self.counts["answers"] += 1
                if got != expected:
                    self.report(f"{name}, {plan} plan: {search.filter}", got, expected)
            if search.listing:
                self.check_listing(search.listing, plan)
        self.run("DEALLOCATE bound")
        for method in METHODS:
            self.run(f"RESET enable_{method}")

    def report(self, title, got, expected):
        self.counts["wrong"] += 1
        if self.counts["wrong"] <= 10:
            at = 0
            while got[at:at + 1] == expected[at:at + 1]:
                at += 1
            for line in title, f"  we: {got[at:]}", f"  oracle: {expected[at:]}":
                print(re.sub("(long){9,}", "<long>", line)[:1000], file=sys.stderr)

    def run_round(self, round_):
        large_products, share = ROUNDS[round_ % len(ROUNDS)]
        if round_ == 1:
            self.configure()
        self.write(round_, large_products)
        if self.options.policy:
            self.run("SET ROLE shopper")
        products = [doc for doc, in self.on_table("SELECT doc FROM {} ORDER BY id")]
        count = round(share * self.options.filters / self.options.rounds)
        codes = [code for codes in workload.VOCABULARY.values() for code in codes]
        shop = text_oracle.Shop(products, self.text_fields, codes)
        searches = [Search(self.work, products, shop) for _ in range(count)]
        self.counts["filters"] += count
        self.counts["with matches"] += sum(bool(search.ids) for search in searches)

        self.check(searches, "sequential")
        for number, plan in enumerate(["chosen", "bitmap", "index"]):
            self.check(searches[number::3], plan)
        for _ in range(self.options.texts // self.options.rounds):
            self.check_listing(Listing(self.work, shop, has_text=True), "chosen")
        self.run("RESET ROLE")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsn", default="", help="else the PG* variables")
    parser.add_argument("--catalog", default="searched")
    parser.add_argument("--partitions", type=int)
    parser.add_argument(
        "--after-create",
        metavar="SQL",
        help="to run on the empty catalog, such as the call that distributes it",
    )
    parser.add_argument(
        "--custom-plans", action="store_true", help="for Citus, which has no others"
    )
    parser.add_argument(
        "--policy", action="store_true", help="search under row-level security"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--products", type=int, default=150)
    parser.add_argument("--filters", type=int, default=2000)
    parser.add_argument("--texts", type=int, default=25, help="further search boxes")
    parser.add_argument("--rounds", type=int, default=10)
    return parser.parse_args()


def main():
    options = parse_options()
    with psycopg.connect(options.dsn, autocommit=True, prepare_threshold=None) as conn:
        set_json_loads(lambda text: json.loads(text, parse_float=Decimal), conn)
        checker = Checker(conn, options)
        checker.run("SET jit = off")
        checker.create()
        for round_ in range(options.rounds):
            checker.run_round(round_)
        counts = checker.counts
        checker.run("SELECT pg_stat_force_next_flush()")
        for method in "gin", "gist":
            ((counts[method],),) = checker.run(INDEX_SCANS, method, checker.catalog)
        if not counts["wrong"]:
            checker.run("SELECT sku_store.drop_catalog(%s)", checker.catalog)
    print(
        f"{counts['filters']} filters ({counts['with matches']} with matches),"
        f" {counts['listings']} listings, {counts['corrections']} corrections,"
        f" {counts['choices']} choices,"
        f" {counts['gin']} GIN and {counts['gist']} GiST scans,"
        f" {counts['answers']} answers, {counts['wrong']} wrong"
    )
    return 1 if counts["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
