"""What listing() must answer, by the manual's rules and the documents alone."""

import collections
from decimal import Decimal

import oracle
from text_oracle import plain


def passing(tree, product):
    """The SKUs for which the whole filter holds.  A $nor holds if none passes."""
    skus = product["skus"]
    if not isinstance(tree, oracle.Branch):
        if not tree.on_skus:
            return skus if tree.holds(product) else []
        return [sku for sku in skus if tree.holds({"skus": [sku]})]
    parts = [set(map(id, passing(child, product))) for child in tree.children]
    if tree.name == "$nor":
        return [] if any(parts) else skus
    combine = all if tree.name == "$and" else any
    return [sku for sku in skus if combine(id(sku) in part for part in parts)]


def matches(tree, products):
    return [(p, skus) for p in products if (skus := passing(tree, p))]


class Question:
    """A filter in the documents' own names, and whether only the sold-out count."""

    def __init__(self, filter_, sold_out):
        self.tree = oracle.parse(filter_)
        self.sold_out = sold_out

    def counts(self, skus):
        return bool(skus) and not (self.sold_out and oracle.in_stock(skus))

    def rows(self, products, sort):
        found = [pair for pair in matches(self.tree, products) if self.counts(pair[1])]
        return [
            {
                "id": product["_id"],
                "price": oracle.price_picker(sort)(sku["price"] for sku in skus),
                "in_stock": oracle.in_stock(skus),
                "doc": {"skus": [{"sku_id": s["sku_id"]} for s in product["listed"]]},
            }
            for product, skus in oracle.ordered(found, sort, plain)
        ]

    def facet(self, products, field):
        steps = field.split(".")
        counts = collections.Counter()
        for product, skus in matches(self.tree.without(field), products):
            chosen = collections.defaultdict(list)
            for sku in skus:
                for value in oracle.reach({**product, "skus": [sku]}, steps):
                    if isinstance(value, (str, int, Decimal)):
                        chosen[oracle.order_key(value)].append(sku)
            for key in chosen:
                if field == "skus.status" or self.counts(chosen[key]):
                    counts[key] += 1
        return [(field, oracle.as_text(value), n) for (_, value), n in counts.items()]

    def price(self, products, bounds):
        rest = self.tree.without("skus.price")
        offers = [skus for _, skus in matches(rest, products)]
        prices = [s["price"] for skus in offers for s in skus if self.counts([s])]

        def bucket(low, high):
            def within(sku):
                return low <= sku["price"] and (high is None or sku["price"] < high)

            count = sum(self.counts(list(filter(within, skus))) for skus in offers)
            return {"from": low, "to": high, "products": count}

        return {
            "min": min(prices, default=None),
            "max": max(prices, default=None),
            "buckets": list(map(bucket, bounds, bounds[1:] + [None])),
        }
