"""Seeded products and filters that press on the edges of the indexes."""

import random
from decimal import Decimal

TICK = Decimal("0.0001")
MAX_PRICE = 10**14 - TICK
LONG = "long" * 700

# Around the longest value that search keys hold whole, and far beyond it.
LONGS = [LONG[:254], LONG[:255], LONG[:256], LONG + "a", LONG + "b"]

VOCABULARY = {
    "color": ["black", "white", "red", "藏青色", *(f"shade-{n}" for n in range(12))],
    "size": ["s", "m", "l", "7.5", *(str(n) for n in range(30, 42))],
    "fit": [*(f"f{n}" for n in range(8)), "f" * 63],
}
STATUSES = ["in_stock", "out_of_stock", "off_shelf"]
FILTER_FIELDS = ["category", "brand", "tags", "maker.country"]
PRODUCT_VALUES = {
    "category": ["phones", "shoes", "tea", "", "black"],
    "brand": ["acme", "Acme", "é", "7", 7, Decimal("7.0"), True, None] * 3 + LONGS,
    "tags": ["new", "sale", "eco", "shoes"] * 5 + [LONG],
    "maker.country": ["cn", "de", "us"],
    "weight": [1, 2, Decimal("2.0"), Decimal("2.5"), "2", None],
}
FACET_FIELDS = [f"skus.attrs.{name}" for name in VOCABULARY]
FACET_FIELDS += ["skus.status", "category", "tags", "maker.country", "brand"]
FACET_FIELDS += ["skus.stock", "skus.price", "weight"]  # not in the search keys
SORTS = [{path: way} for path in ["_id"] + ["skus.price"] * 3 for way in (1, -1)]
SORTS += [{"brand": 1}, {"tags": -1}, {"tags": 1}, {"weight": -1}, {"maker": 1}]
SORTS += [{"name": 1}, {"name": -1}]
SORT_FIELDS = ["name", "brand", "tags", "weight"]
TEXT_FIELDS = ["name", "brand", "tags", "skus.sku_id", "skus.barcode", "skus.attrs"]
DEFAULT_TEXT_FIELDS = [*TEXT_FIELDS, "category"]
WORDS = ["apple", "Apples", "iPad", "Zulu", "Éclair", "eclat", "ÉCLAIR", "Straße", "7"]
WORDS += ["Søren", "điện", "Gore-Tex", "men's", "ＴＶ", "滑雪板", "男士滑雪手套", "雪", "バッグ"]
WORDS += ["smart watch", "Smartwatches", "battery", "WH-1000XM5", "Black", "무선청소기"]
BARCODES = ["BP.410-22", "BP.410-2", "a-b-c", 4006381333931, "7.5"]
TYPED = WORDS + ["strasse", "soren", "dien", "tv", "acme", "sale", "tex"]
TYPED += ["ﾊﾞｯｸﾞ", "バック", "men", "mens", "men’s", "men'", "雪's"]
TYPED += ["滑雪", "雪手", "士滑雪手套", "手套apple", "板", "'", "&", ":*", "\\", "!", LONG[:200]]
TYPED += ["smartwatch", "batteries", "goretex", "wh1000xm5", "ばっぐ", "청소기", "男士手套"]
TYPED += ["aplpe", "eclaix", "batery", "smratwatchs", "whiet", "ecla1r", "nothing"]
OF_SKUS = ["black", "white", "red", "藏青色", "shade", "shade-1", "s", "m", "7.5", "f1"]
OF_SKUS += ["k0", "k1a", "410-22", "bp41022", "BP.410-2", "abc", "4006381333931", "31"]


class Workload:
    def __init__(self, seed, products):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.ids = [f"{self.pick('pPé')}{n}" for n in range(products)]
        self.ids[-1] = "z" * 255
        self.prices = [self.new_price() for _ in range(60)] + [0, TICK, MAX_PRICE]

    def chance(self, share):
        return self.random.random() < share

    def several(self, make, least, most):
        return [make() for _ in range(self.random.randint(least, most))]

    def skewed(self, values):
        return self.pick(values[: self.pick([3, 3, len(values)])])

    def new_price(self):
        """On an edge of a bucket, eight to a doubling, or a tick to one side."""
        edge = self.random.randint(8, 15) << self.random.randint(0, self.pick([20, 55]))
        return (edge + self.pick([-1, 0, 0, 1])) * TICK

    def price(self):
        if self.chance(0.3):
            return self.pick([10, Decimal("10.00"), Decimal("19.99")])
        nearby = self.pick(self.prices) + self.pick([-TICK, 0, 0, 0, TICK])
        return min(max(nearby, 0), MAX_PRICE)

    def combinations(self, count):
        found = {}
        choose = self.skewed if count < 20 else self.pick
        while len(found) < count:
            pairs = [(name, choose(codes)) for name, codes in VOCABULARY.items()]
            found[tuple(pair for pair in pairs if self.chance(0.85))] = True
        return map(dict, found)

    def sku(self, number, attrs):
        stock = self.pick([0, 0, 1, 2, 50, None])
        status = STATUSES[stock == 0]
        if stock is None or self.chance(0.1):
            status = self.pick([status, "off_shelf"] if stock is not None else STATUSES)
        return {
            "sku_id": f"k{number}" + self.pick(["", "", "a", "b", LONG[:240]]),
            "attrs": attrs,
            "price": self.price(),
            "stock": stock,
            "status": status,
            **({"barcode": self.pick(BARCODES)} if self.chance(0.1) else {}),
        }

    def name(self):
        """Some share more than a sort key holds, and some overflow the search keys."""
        start = self.pick([""] * 12 + ["Long " * 19, "long " * 30, "long " * 600])
        return start + self.pick([" ", ", "]).join(
            self.several(lambda: self.pick(WORDS), 1, 4)
        )

    def mistyped(self, word):
        at = self.random.randrange(len(word) - 1)
        a, b = word[at:at + 2]
        return word[:at] + self.pick([b + a, a, a + "q", a + "q" + b]) + word[at + 2:]

    def text(self):
        words = self.several(lambda: self.pick(TYPED), 1, self.pick([1, 2]))
        if self.chance(0.25):
            words[0] = self.mistyped(self.pick([w for w in WORDS if len(w) > 4]))
        words += self.several(lambda: self.pick(OF_SKUS), 0, self.pick([0, 1, 2]))
        self.random.shuffle(words)
        text = " ".join(words[: self.pick([1, 2, 3])])
        return text[: self.pick([None, None, -1, 2])]

    def sort(self):
        """One key, or several that name different things."""
        if self.chance(0.6):
            return [self.pick(SORTS)]
        terms = self.several(lambda: self.pick(SORTS), 1, 3)
        if self.chance(0.6):
            terms.insert(self.pick([0, 0, 1]), {"in_stock": self.pick([-1, -1, 1])})
        paths = {path: way for term in terms for path, way in term.items()}
        price = self.pick(["price", "skus.price"])
        return [{path.replace("skus.price", price): paths[path]} for path in paths]

    def product(self, id_, sku_count=None):
        count = sku_count or self.pick([1, 1, 2, 3, 5, 9])
        skus = [self.sku(*pair) for pair in enumerate(self.combinations(count))]
        fields = {name: self.pick(values) for name, values in PRODUCT_VALUES.items()}
        fields["tags"] = self.several(lambda: self.pick(PRODUCT_VALUES["tags"]), 0, 3)
        fields["name"] = self.name()
        maker = {"country": fields.pop("maker.country")}
        fields["maker"] = self.pick([maker, maker, [maker, {"country": "de"}], "acme"])
        if self.chance(0.1):
            fields["brand"] = self.pick([[fields["brand"], "acme"], [["acme"]], maker])
        present = {name: value for name, value in fields.items() if self.chance(0.9)}
        return {"_id": id_, "skus": skus, **present}

    def choice_condition(self, value):
        """Mostly what the indexes can answer, and sometimes what they cannot."""
        if self.chance(0.5):
            return value()
        if self.chance(0.5):
            return {"$in": self.several(value, 0, 4)}
        return self.pick(
            [
                {"$ne": value()},
                {"$nin": self.several(value, 0, 3)},
                {"$all": self.several(value, 0, 2)},
                {"$exists": self.chance(0.5)},
                {"$not": {"$in": self.several(value, 1, 2)}},
                {"$in": [value(), None]},
                {"$in": self.several(value, 50, 200)},
                {"$elemMatch": {"$eq": value()}},
                {"$size": 2},
                None,
            ]
        )

    def price_bound(self):
        if self.chance(0.9):
            return self.price() + self.pick([0, 0, 0, 0, TICK / 2, -TICK / 2])
        return self.pick([-1, 10**14, 10**30, -(10**30), "10", None])

    def price_condition(self):
        if self.chance(0.2):
            return self.choice_condition(self.price_bound)
        low, high = self.price_bound(), self.price_bound()
        if all(isinstance(bound, (int, Decimal)) for bound in (low, high)):
            low, high = sorted([low, high], reverse=self.chance(0.1))
        ends = [(self.pick(["$gt", "$gte"]), low), (self.pick(["$lt", "$lte"]), high)]
        return dict(self.random.sample(ends, self.pick([1, 2, 2])))

    def sku_field(self):
        name = self.pick([*VOCABULARY, "color", "price", "price", "status", "other"])
        if name in VOCABULARY:
            codes = VOCABULARY[name] + ["undefined"]
            return f"attrs.{name}", self.choice_condition(lambda: self.skewed(codes))
        if name == "price":
            return name, self.price_condition()
        if name == "status":
            return name, self.choice_condition(lambda: self.pick(STATUSES + ["gone"]))
        if self.chance(0.5):
            return "stock", {self.pick(["$gte", "$lt", "$eq"]): self.pick([0, 1, 2])}
        return "sku_id", self.choice_condition(lambda: self.sku(1, {})["sku_id"])

    def field(self):
        if self.chance(0.4):
            match = {"$elemMatch": self.fields(self.sku_field, 1)}
            if self.chance(0.9):
                return "skus", match
            other = {"$elemMatch": dict([self.sku_field()])}
            return "skus", self.pick([{"$not": match}, {"$all": [match, other]}])
        if self.chance(0.5):
            path, condition = self.sku_field()
            return ("skus." if self.chance(0.9) else "skus.1.") + path, condition
        name, values = self.pick([*PRODUCT_VALUES.items(), ("_id", self.ids + [3])])
        if self.chance(0.1):
            return name, {self.pick(["$lt", "$gte"]): self.pick(values)}
        return name, self.choice_condition(lambda: self.pick(values))

    def fields(self, field, depth):
        fields = dict(self.several(field, 1, self.pick([1, 2, 3])))
        if depth > 0 and self.chance(0.2):
            members = self.several(lambda: self.fields(field, depth - 1), 2, 3)
            logical = {self.pick(["$and", "$or", "$or", "$nor"]): members}
            return logical if self.chance(0.5) else {**fields, **logical}
        return fields

    def filter(self):
        return self.fields(self.field, 2) if self.chance(0.98) else {}
