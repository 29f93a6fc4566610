"""The work that is measured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    clients: int = 1
    # How many SKUs its statement gets, and how many units a call sells.
    lines: int = 0
    units: int = 0
    # The length of a run, as a multiple of --seconds.
    length: float = 0.5
    # The statements that make up a call: name, times and lines.  A sale comes last.
    steps: tuple[tuple[str, int, int], ...] = ()


SAME_LINES = -1
VISIT = (
    ("listing", 1, 0), ("newest", 1, 0), ("search", 1, 0), ("get", 6, 1),
    ("order", 1, 3),
)
PURCHASE = (("hold", 1, 3), ("confirm", 1, SAME_LINES), ("ship", 1, SAME_LINES))

GET = Workload("get", "get by id", 8, 1)
SEARCHES = (
    Workload("cheapest", "20 cheapest by matching SKU"),
    Workload("newest", "20 newest in a category"),
    Workload("search", "search-box page"),
    Workload("ranked", "ranked search-box page"),
    Workload("mistyped", "mistyped search-box page"),
    Workload("broad", "ranked page of a common word"),
    Workload("listing", "whole listing page"),
    Workload("price", "count a price range"),
    Workload("combination", "count colour + size + status"),
    Workload("facets", "facets under category + price"),
    Workload("rare", "rare combination"),
)
DECREMENT = Workload("decrement", "sell a random SKU", 8, 1, 1, 1)
SALES = (
    DECREMENT,
    Workload("hot", "sell one hot SKU", 8, 1, 1, 1),
    Workload("order", "order over 3 products", 8, 3, 3, 1),
    Workload("day", "a shop's day", 8, 0, 3, 1.5, VISIT),
)
CHECKOUT = Workload("checkout", "hold, confirm and ship", 8, 0, 3, 1, PURCHASE)
LAST_UNIT = Workload("last", "sell a SKU's last unit", 8, 1, 1)
FEED = Workload("feed", "feed of 10,000 counts")
LOAD = Workload("load", "load and index")
WORKLOADS = {
    work.name: work
    for work in (*SALES, CHECKOUT, LAST_UNIT, FEED, GET, *SEARCHES, LOAD)
}

FEED_ROWS = 10_000
LAST_UNITS = 2000
BACKGROUND_SALES = 500  # a second

# The searches' conditions.  Each peer puts them in its own words.
COMMON = {"color": "blue", "size": "m", "status": "in_stock"}
RARE = {"color": "gold", "size": "xs", "capacity": "1tb", "status": "out_of_stock"}
PRICES = (4000, 7000)
CATEGORY = "backpacks"
FACET_PRICES = (200, 500)
FACET_FIELDS = ("color", "size", "capacity")
WORD, PREFIX = "waterproof", "jack"
# What is typed for a ranked page, and the words that its products' names must have.
TYPED = {"ranked": f"{WORD} {PREFIX}", "mistyped": "watreproof jacket", "broad": "boot"}
MEANT = TYPED | {"mistyped": "waterproof jacket"}
LISTING_ATTRS = ("color", "size")
BUCKETS = (0, 100, 250, 500, 1000, 2500)
