"""The work that is measured, its targets, and the data that it runs on."""

import json
from dataclasses import dataclass
from pathlib import Path

import generate_products


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    # Speed wanted relative to MongoDB's replica set, jsonb and tables.
    targets: tuple[float, float, float]
    clients: int = 1
    # How many random SKUs a call gets, and how many units it sells.
    lines: int = 0
    units: int = 0


LOAD = Workload("load", "load and index", (0.8, 0.8, 0.5))
WORKLOADS = {
    work.name: work
    for work in (
        Workload("decrement", "decrement a random SKU", (3, 1.7, 0.8), 8, 1, 1),
        Workload("hot", "decrement one hot SKU", (4, 2.5, 2), 8, 1, 1),
        Workload("order", "order over 3 products", (3, 1.5, 0.8), 8, 3, 3),
        Workload("get", "get by id", (2, 0.9, 1.5), 8, 1),
        Workload("cheapest", "20 cheapest by matching SKU", (50, 100, 3)),
        Workload("price", "count a price range", (4, 40, 1)),
        Workload("combination", "count colour + size + status", (4, 15, 0.5)),
        Workload("facets", "facets under category + price", (5, 5, 5)),
        Workload("rare", "rare combination", (2, 10, 1)),
        LOAD,
    )
}
SEARCHES = [work for work in WORKLOADS.values() if not work.lines and work != LOAD]
TARGET_PEERS = ("mongodb", "jsonb", "tables")

# The searches' conditions.  Each peer puts them in its own words.
COMMON = {"color": "blue", "size": "m", "status": "in_stock"}
RARE = {"color": "gold", "size": "xs", "capacity": "1tb", "status": "out_of_stock"}
PRICES = (4000, 7000)
FACET_CATEGORY = "cat-02"
FACET_PRICES = (200, 500)
FACET_FIELDS = ("color", "size", "capacity")

# Only SKUs with this much are sold, so that the searches' answers never change.
LEAST_STOCK = 100
HOT_STOCK = 1_000_000_000


@dataclass(frozen=True)
class Shape:
    """A kind of catalogue.  An unkind one has 1/`divisor` of the products."""

    name: str
    title: str
    divisor: int = 1
    skus: int = 0
    text_bytes: int = 300

    def count(self, products: int) -> int:
        """How many to make; never so few that a run would sell out."""
        return max(products // self.divisor, 2500 // (self.skus or 5), 20)


USUAL = Shape("usual", "usual products")
UNKIND_SHAPES = (
    Shape("20kb", "20 kB documents", divisor=50, text_bytes=19_500),
    Shape("100skus", "100 SKUs a product", divisor=100, skus=100),
    Shape("2048skus", "2,048 SKUs a product", divisor=2000, skus=2048),
)


@dataclass
class Dataset:
    """Files of products, of the SKUs that may be sold, and of the hot one."""

    shape: Shape
    count: int
    seed: int
    directory: Path

    def path(self, kind: str) -> Path:
        return self.directory / f"{self.shape.name}-{self.count}-{self.seed}.{kind}"

    def hot_key(self) -> list[str]:
        return self.path("hot").read_text().split()

    def is_current(self) -> bool:
        """Whether an earlier run wrote all the files, with today's generator."""
        last = self.path("hot")
        return last.exists() and all(
            last.stat().st_mtime > Path(source).stat().st_mtime
            for source in (__file__, generate_products.__file__)
        )

    def write(self) -> None:
        shape, hot_key = self.shape, ""
        generator = generate_products.Generator(self.seed, shape.skus, shape.text_bytes)
        with open(self.path("jsonl"), "w") as out, open(self.path("keys"), "w") as keys:
            for line in generator.products(self.count):
                product = json.loads(line)
                for sku in product["skus"]:
                    if sku["status"] != "in_stock" or sku["stock"] < LEAST_STOCK:
                        continue
                    key = f"{product['_id']}\t{sku['sku_id']}\n"
                    keys.write(key)
                    if not hot_key and len(product["skus"]) >= 5:
                        hot_key = key
                        sku["stock"] = HOT_STOCK
                        line = json.dumps(product) + "\n"
                out.write(line)
        self.path("hot").write_text(hot_key)
