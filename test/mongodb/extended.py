"""Seeded cases in Extended JSON: dates, wrapped numbers, and sorts through an index.

MongoDB holds the products with its own types, and we import them.
"""

import datetime
import re

START = datetime.datetime(2025, 3, 1, tzinfo=datetime.timezone.utc)
MILLISECONDS = [0, 5, 500, 1000, 3 * 3600_000, 20 * 3600_000 + 250, -3600_000]
COMPARISONS = ["$gt", "$gte", "$lt", "$lte", "$eq", "$ne"]
SORT_PATHS = ["at", "times", "times.1", "cats.0.rank", "cats.1.rank", "cats.rank", "n"]
SKUS = [{"sku_id": "k", "attrs": {}, "price": 1, "stock": 1, "status": "in_stock"}]


def comparable(value):
    """Each time in one spelling, whether it is MongoDB's or our string."""
    if isinstance(value, dict):
        return {key: comparable(value[key]) for key in value if key != "skus"}
    if isinstance(value, list):
        return [comparable(element) for element in value]
    if isinstance(value, str) and re.match(r"\d{4}-", value):
        # Before 3.11, Python reads neither "Z" nor a short fraction.
        with_fraction = "%Y-%m-%dT%H:%M:%S" + ".%f" * ("." in value) + "%z"
        value = datetime.datetime.strptime(value, with_fraction)
    if isinstance(value, datetime.datetime):
        utc = value.astimezone(START.tzinfo) if value.tzinfo else value
        return f"{utc:%Y-%m-%dT%H:%M:%S.%f}Z"
    return value


class Extended:
    def __init__(self, cases):
        self.pick = cases.pick
        self.several = cases.several
        self.products = [self.product(number) for number in range(1, 10)]

    def date(self):
        time = START + datetime.timedelta(milliseconds=self.pick(MILLISECONDS))
        zone = datetime.timezone(datetime.timedelta(hours=self.pick([0, 8, -5.5])))
        text = time.astimezone(zone).isoformat(timespec="milliseconds")
        text = text.replace("+00:00", "Z")
        short = text.replace(".000", "").replace(".500", ".5")
        number = {"$numberLong": str(round(time.timestamp() * 1000))}
        return {"$date": self.pick([text, short, number])}

    def number(self):
        wrapper = self.pick(["$numberInt", "$numberLong", "$numberDouble"])
        return {wrapper: str(self.pick([1, 2, 5, 10]))}

    def product(self, number):
        return {
            "_id": number,
            "at": self.date(),
            "times": self.several(self.date, 1, 3),
            "n": self.number(),
            "cats": self.several(lambda: {"rank": self.number()}, 1, 3),
            "skus": SKUS,
        }

    def find(self):
        """A filter and a sort."""
        infinity = {"$numberDouble": self.pick(["Infinity", "-Infinity"])}
        compare = self.pick(COMPARISONS)
        dates = {self.pick(["$in", "$nin", "$all"]): self.several(self.date, 1, 2)}
        filter_ = self.pick(
            [
                {self.pick(["at", "times"]): {compare: self.date()}},
                {self.pick(["at", "times"]): self.pick([self.date(), dates])},
                {"n": {compare: self.number()}},
                {"skus.price": {self.pick(COMPARISONS[:4]): infinity}},
                {"_id": {compare: self.pick([2, 9, 10, self.number()])}},
                {"times": {"$size": self.number()}},
            ]
        )
        return filter_, {self.pick(SORT_PATHS): self.pick([1, -1])}

    def update(self):
        """A filter and an update."""
        each = {"$each": self.several(self.date, 1, 2)}
        update = self.pick(
            [
                {self.pick(["$min", "$max", "$set"]): {"at": self.date()}},
                {self.pick(["$min", "$max", "$inc", "$mul"]): {"n": self.number()}},
                {"$set": {"cats.$[].seen": {"at": self.date(), "n": [self.number()]}}},
                {"$push": {"times": {**each, "$sort": 1, "$slice": self.number()}}},
                {self.pick(["$addToSet", "$pull"]): {"times": self.date()}},
                {"$pull": {"times": {self.pick(COMPARISONS): self.date()}}},
                {"$pullAll": {"times": each["$each"]}},
            ]
        )
        return {"_id": self.pick(self.products)["_id"]}, update
