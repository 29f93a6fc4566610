"""The generated products, kept in files from one run to the next."""

import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import generate_products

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
    text_bytes: int = 0

    def count(self, products: int) -> int:
        """How many to make; never so few that a run would sell out."""
        return max(products // self.divisor, 2500 // (self.skus or 5), 20)


USUAL = Shape("usual", "usual products")
UNKIND_SHAPES = (
    Shape("20kb", "20 kB documents", divisor=50, text_bytes=19_000),
    Shape("100skus", "100 SKUs a product", divisor=100, skus=100),
    Shape("2048skus", "2,048 SKUs a product", divisor=2000, skus=2048),
)
# Files that another generator wrote have other names.
SOURCES = (Path(__file__), Path(generate_products.__file__))
EDITION = zlib.crc32(b"".join(source.read_bytes() for source in SOURCES))


def card_of(product: dict[str, Any]) -> dict[str, Any]:
    skus = product["skus"]
    return {name: product[name] for name in ("name", "brand", "category")} | {
        "id": product["_id"],
        "image": product["images"][0],
        "price": min(sku["price"] for sku in skus),
        "in_stock": any(sku["status"] == "in_stock" for sku in skus),
        "skus": [{"sku_id": sku["sku_id"], "attrs": sku["attrs"]} for sku in skus],
    }


@dataclass
class Dataset:
    """Files of products, of the SKUs that may be sold, and of the hot one."""

    shape: Shape
    count: int
    seed: int
    directory: Path

    def path(self, kind: str) -> Path:
        name = f"{self.shape.name}-{self.count}-{self.seed}-{EDITION:08x}.{kind}"
        return self.directory / name

    def hot_key(self) -> list[str]:
        return self.path("hot").read_text().split()

    @cached_property
    def keys(self) -> list[str]:
        """The lines "product<tab>sku", in random order."""
        return self.path("keys").read_text().splitlines(keepends=True)

    def is_written(self) -> bool:
        return self.path("hot").exists()

    def write(self) -> None:
        shape, keys, hot_key = self.shape, [], ""
        generator = generate_products.Generator(self.seed, shape.skus, shape.text_bytes)
        with open(self.path("jsonl"), "w") as out:
            for line in generator.products(self.count):
                product = json.loads(line)
                for sku in product["skus"]:
                    if sku["status"] != "in_stock" or sku["stock"] < LEAST_STOCK:
                        continue
                    key = f"{product['_id']}\t{sku['sku_id']}\n"
                    if hot_key or len(product["skus"]) < 5:
                        keys.append(key)
                    else:
                        hot_key = key
                        sku["stock"] = HOT_STOCK
                        line = json.dumps(product) + "\n"
                out.write(line)
        random.Random(self.seed).shuffle(keys)
        self.path("keys").write_text("".join(keys))
        self.path("hot").write_text(hot_key)

    def with_words(self) -> Path:
        """The products, each with an array of the words of its name and brand."""
        path = self.path("words")
        if not path.exists():
            partial = path.with_suffix(".partial")
            with open(self.path("jsonl")) as lines, open(partial, "w") as out:
                for line in lines:
                    product = json.loads(line)
                    words = f"{product['name']} {product['brand']}".lower().split()
                    out.write(f'{line[:-2]},"words":{json.dumps(words)}}}\n')
            partial.rename(path)
        return path

    def listed(self) -> Iterator[dict[str, Any]]:
        """The products without their off_shelf SKUs, if they have others."""
        with open(self.path("jsonl")) as lines:
            for product in map(json.loads, lines):
                if skus := [s for s in product["skus"] if s["status"] != "off_shelf"]:
                    yield product | {"skus": skus}

    def cards(self) -> Path:
        """What a shop sends to a search engine: the searched fields, and a card."""
        path = self.path("cards")
        if not path.exists():
            partial = path.with_suffix(".partial")
            with open(partial, "w") as out:
                out.writelines(json.dumps(card_of(p)) + "\n" for p in self.listed())
            partial.rename(path)
        return path

    @cached_property
    def names(self) -> dict[str, str]:
        with open(self.cards()) as lines:
            return {card["id"]: card["name"].lower() for card in map(json.loads, lines)}
