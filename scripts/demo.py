"""A tour of sku_store.  "make demo" and "make psql" run it on a throwaway server."""

import argparse
import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from generate_products import Generator, vocabulary_sql

VOCABULARY = vocabulary_sql(("color", "size", "capacity")) + """
    SELECT define_attr('color', label => 'Colour', aliases => '{colour}');
    SELECT define_value(attr, code,
                        CASE attr WHEN 'color' THEN initcap(code) ELSE upper(code) END)
    FROM attr_options;
"""
SMALL_CATALOGUE = [
    {"_id": "phone", "name": "iPhone 15", "category": "phones", "skus": [
        {"sku_id": "phone-a", "attrs": {"Colour": "Black", "Capacity": "256GB"},
         "price": 7999, "stock": 42},
        {"sku_id": "phone-b", "attrs": {"Colour": "White", "Capacity": "128GB"},
         "price": 6999, "stock": 0}]},
    {"_id": "shirt", "name": "Linen shirt", "category": "shirts", "skus": [
        {"sku_id": "shirt-m", "attrs": {"color": "Blue", "size": "M"},
         "price": 59.5, "stock": 100}]},
]
MISTYPED = {"_id": "cap", "skus": [
    {"sku_id": "cap-a", "attrs": {"color": "blak"}, "price": 19, "stock": 5}]}
SEARCHES = {
    "colour": {"skus.attrs.color": "teal"},
    "price range": {"skus": {"$elemMatch": {"price": {"$gte": 5000, "$lte": 8000}}}},
    "colour + size + status": {"skus": {"$elemMatch": {
        "attrs.color": "gold", "attrs.size": "m", "status": "in_stock"}}},
}
LISTING = {"text": "yellow linnen shirt", "filter": {"in_stock": True}}
CHECKOUT = [
    "place_order('demo', 'demo', :'lines', hold => '15 minutes')",
    "confirm_order('demo', 'demo')",
    "update_skus('demo', :'count')",
    "ship_order('demo', 'demo')",
]
BUYERS, TRIES, UNITS = 8, 25, 100
PRODUCTS_PER_IMPORT = 100_000


class Refused(Exception):
    """The server's error message."""


def psql(script: str, *options: str, **variables: object) -> str:
    """Variables reach the script as :'name', in JSON unless they are strings."""
    command = ["psql", "-Xq", "-vON_ERROR_STOP=1", "-vSHOW_CONTEXT=never", *options]
    for name, value in variables.items():
        command.append(f"-v{name}={value if type(value) is str else json.dumps(value)}")
    done = subprocess.run(command, input=script, encoding="utf-8", capture_output=True)
    if done.returncode != 0:
        raise Refused(done.stderr.strip())
    return done.stdout.rstrip()


def ask(script: str, **variables: object) -> str:
    return psql(script, "-At", **variables)


def show(script: str, **variables: object) -> None:
    print(psql(script, "-Pfooter=off", **variables))


def step(title: str) -> None:
    print(f"\n== {title}", flush=True)


def import_file(path: str, options: dict[str, Any]) -> Any:
    return json.loads(ask(r"""
        \lo_import :path
        SELECT import_bytes('demo', lo_get(:LASTOID), :'options');
        \lo_unlink :LASTOID
        """, path=path, options=options))


def create_catalog(max_skus: int) -> None:
    ask("SELECT create_catalog('demo', :max_skus)", max_skus=max_skus)


def store_small_catalogue() -> None:
    step("A vocabulary, a catalog of up to 20 SKUs a product, and two products")
    ask(VOCABULARY)
    create_catalog(max_skus=20)
    for product in SMALL_CATALOGUE:
        ask("SELECT put_product('demo', :'doc')", doc=product)
    print('The phone was typed as {"Colour": "Black", "Capacity": "256GB"}.  Stored:')
    show("""
        SELECT sku.*
        FROM demo, jsonb_to_recordset(doc -> 'skus')
             AS sku (sku_id text, attrs jsonb, price numeric, stock int, status text)
        ORDER BY sku_id""")

    step("A mistyped colour is refused")
    try:
        ask("SELECT put_product('demo', :'doc')", doc=MISTYPED)
    except Refused as error:
        print(error)
    else:
        sys.exit("it was accepted")


def load_generated(count: int) -> None:
    step(f"Importing {count:,} generated products")
    products, skus, seconds = Generator().products(count), 0, 0.0
    for _ in range(0, count, PRODUCTS_PER_IMPORT):
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(itertools.islice(products, PRODUCTS_PER_IMPORT))
            file.flush()
            start = time.monotonic()
            skus += import_file(file.name, {})["skus"]
            seconds += time.monotonic() - start
    ask("VACUUM ANALYZE demo")
    print(f"{skus:,} SKUs checked, stored and indexed in {seconds:.1f} s")


def scans(node: dict[str, Any]) -> Iterator[str]:
    if "Scan" in node["Node Type"]:
        source = node.get("Index Name", node.get("Relation Name"))
        yield f"{node['Node Type']} on {source}"
    for child in node.get("Plans", []):
        yield from scans(child)


def show_searches() -> None:
    step("SELECT id FROM demo WHERE matches(doc, filter)")
    for title, conditions in SEARCHES.items():
        # The first run in a session loads the library and the vocabulary.
        explained = json.loads(ask(r"""
            PREPARE search AS SELECT id FROM demo WHERE matches(doc, $1);
            EXECUTE search(:'filter') \g /dev/null
            EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) EXECUTE search(:'filter');
            """, filter=conditions))[0]
        plan, ms = explained["Plan"], explained["Execution Time"]
        print(f"{title}: {plan['Actual Rows']:,.0f} products in {ms:.1f} ms")
        print(f"    {json.dumps(conditions)}\n    {' <- '.join(scans(plan))}")


def show_listing(request: dict[str, Any]) -> None:
    attrs = ask("SELECT DISTINCT attr FROM attr_options ORDER BY 1 LIMIT 12").split()
    facets = [f"skus.attrs.{attr}" for attr in attrs]
    request = {**request, "sort": {"skus.price": 1}, "page_size": 5, "fields": ["name"],
               "facets": facets, "price_buckets": []}
    page = json.loads(ask("SELECT listing('demo', :'request')", request=request))

    if "corrected" in page:
        print('Searched for "{corrected}"'.format(**page))
    print("{total:,} products, from {price[min]} to {price[max]}".format(**page))
    for product in page["products"]:
        name = str(product["doc"].get("name", ""))
        print(f"{product['price']:>10.2f}  {name[:40]:40}  {product['id'][:24]}")
    for attr, facet in zip(attrs, facets):
        values = ["{label} ({products})".format(**it) for it in page["facets"][facet]]
        if values:
            print(f"{attr}: {', '.join(values[:6])}{', ...' * (len(values) > 6)}")


def race() -> None:
    step(f"{BUYERS} buyers at once, {TRIES} tries each, for {UNITS} shirts")
    buy = "SELECT outcome FROM decrement_stock('demo', 'shirt', 'shirt-m');\n"
    with ThreadPoolExecutor(BUYERS) as pool:
        outcomes = Counter("\n".join(pool.map(ask, [buy * TRIES] * BUYERS)).split())
    stock, status = ask("""
        SELECT doc #>> '{skus,0,stock}', doc #>> '{skus,0,status}'
        FROM demo WHERE id = 'shirt'""").split("|")
    sold = outcomes.pop("ok", 0)
    print(f"{sum(outcomes.values())} refused ({', '.join(outcomes)}); "
          f"stock is {stock}, {status}")
    if (sold, stock) != (UNITS, "0"):
        sys.exit(f"{sold} were sold, where {UNITS} should have been")
    print(f"Exactly {sold} sold.")


def checkout() -> None:
    step("An order for 2 of 42 phones, and a count of 41 before it is shipped")
    ask("""SELECT configure_catalog('demo', '{"shipping": "reported"}')""")
    lines = [{"product_id": "phone", "sku_id": "phone-a", "quantity": 2}]
    count = [{"sku_id": "phone-a", "on_hand": 41}]
    for call in CHECKOUT:
        outcome = ask(f"SELECT outcome FROM {call}", lines=lines, count=count)
        units = ask("""
            SELECT format('%s on hand, %s held, %s unshipped, %s to sell',
                          on_hand, held, unshipped, stock)
            FROM stock_levels('demo', '{"skus.sku_id": "phone-a"}')""")
        print(f"{call.partition('(')[0]:14} {outcome}: {units}")


def tour(count: int) -> None:
    store_small_catalogue()
    load_generated(count)
    show_searches()
    step('One call of listing(): "yellow linnen shirt" in the search box, in stock')
    show_listing(LISTING)
    checkout()
    race()


def tour_of_file(path: str, options: dict[str, Any]) -> None:
    step(f"Importing {path}")
    create_catalog(max_skus=2048)
    report = import_file(path, {"learn": True, **options})
    print("{format}: {products:,} products, {skus:,} SKUs".format(**report))
    warnings = report["warnings"]
    for warning in warnings[:5]:
        place = f"line {warning['line']}: " if warning.get("line") else ""
        print(f"warning: {place}{warning['message']}")
    if len(warnings) > 5:
        print(f"... and {len(warnings) - 5} more warnings")
    ask("VACUUM ANALYZE demo")
    step("The cheapest products, and the facets")
    show_listing({})


def json_object(text: str) -> dict[str, Any]:
    return {**json.loads(text)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=100_000)
    parser.add_argument("--file", type=Path, help="import this instead")
    parser.add_argument("--options", type=json_object, default={}, help="of the import")
    parser.add_argument("--prompt", action="store_true", help="then start psql")
    args = parser.parse_args()
    os.environ["PGOPTIONS"] = "-c search_path=public,sku_store"
    os.environ["PGCLIENTENCODING"] = "UTF8"
    try:
        ask("CREATE EXTENSION sku_store")
        if args.file:
            tour_of_file(str(args.file.expanduser()), args.options)
        else:
            tour(args.products)
    except Refused as error:
        how = "\nGive options as: make demo FILE=... OPTIONS='{...}'"
        sys.exit(f"{error}{how if args.file else ''}")
    if args.prompt:
        step(r'The catalog is "demo"; \df sku_store.* lists the functions')
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp("psql", ["psql"])


if __name__ == "__main__":
    main()
