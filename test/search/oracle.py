"""What searches must answer, worked out from the documents alone.

This shares nothing with the extension: it is the manual's rules, in Python.
Numbers are ints or Decimals.  Attributes must be spelled as they are stored.
"""

import collections
import operator
from decimal import Decimal

MISSING = object()
RANKS = {type(None): 0, int: 1, Decimal: 1, str: 2, dict: 3, list: 4, bool: 5}
RANGES = {"$lt": operator.lt, "$lte": operator.le, "$gt": operator.gt}
RANGES["$gte"] = operator.ge
EMPTY_ARRAY = (-1, 0)  # as a field to sort by: before null
LOGICAL = ("$and", "$or", "$nor")


def order_key(value):
    """Sorts as MongoDB sorts.  Code points sort as UTF-8 does."""
    if value is MISSING or value is None:
        return (0, 0)
    if isinstance(value, list):
        return (4, tuple(map(order_key, value)))
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: (len(name.encode()), name))
        members = ((RANKS[type(value[n])], n, order_key(value[n])) for n in names)
        return (3, tuple(members))
    return (RANKS[type(value)], value)


def reach(value, steps, open_last=True):
    """Every value that a condition on the path is tried on."""
    if not steps:
        return [value, *value] if open_last and isinstance(value, list) else [value]
    if isinstance(value, dict):
        return reach(value.get(steps[0], MISSING), steps[1:], open_last)
    if not isinstance(value, list):
        return [MISSING]
    found = []
    for element in value:
        if isinstance(element, dict):
            found += reach(element, steps, open_last)
    if steps[0].isdigit() and int(steps[0]) < len(value):
        element = value[int(steps[0])]
        if len(steps) == 1:
            found.append(element)
        elif isinstance(element, (dict, list)):
            found += reach(element, steps[1:], open_last)
    return found


class Branch:
    """An $and, an $or or a $nor."""

    def __init__(self, name, children):
        self.name = name
        self.children = []
        for child in children:
            nested = name == "$and" and isinstance(child, Branch) and child.name == name
            self.children += child.children if nested else [child]

    def holds(self, doc, one_sku=None):
        """With one_sku, each SKU condition is judged on that document instead."""
        if self.name == "$nor":
            return not any(child.holds(doc) for child in self.children)
        combine = all if self.name == "$and" else any
        return combine(child.holds(doc, one_sku) for child in self.children)

    def sku_conditions(self):
        if self.name == "$nor":
            return []
        return [leaf for child in self.children for leaf in child.sku_conditions()]

    def fields(self):
        return set().union(*(child.fields() for child in self.children))

    def without(self, field):
        if self.name != "$and":
            return Branch("$and", []) if self.fields() == {field} else self
        return Branch("$and", [child.without(field) for child in self.children])


class Leaf:
    """Holds if test() does for some value at the path, or if negated for none."""

    def __init__(self, steps, test, negated=False, open_last=True):
        self.steps = steps
        self.test = test
        self.negated = negated
        self.open_last = open_last and bool(steps)
        self.on_skus = len(steps) > 1 and steps[0] == "skus" and not steps[1].isdigit()

    def holds(self, doc, one_sku=None):
        subject = one_sku if one_sku and self.on_skus else doc
        values = reach(subject, self.steps, self.open_last)
        return any(map(self.test, values)) != self.negated

    def sku_conditions(self):
        return [self] if self.on_skus else []

    def fields(self):
        return {".".join(self.steps)}

    def without(self, field):
        return Branch("$and", []) if self.fields() == {field} else self


class ElementMatch(Leaf):
    def __init__(self, steps, inner, of_value):
        super().__init__(steps, self.has_element, open_last=False)
        self.inner = inner
        self.of_value = of_value
        self.on_skus |= steps == ["skus"]

    def has_element(self, array):
        for element in array if isinstance(array, list) else []:
            if isinstance(element, list) and not self.of_value:
                element = {str(index): member for index, member in enumerate(element)}
            if (self.of_value or type(element) is dict) and self.inner.holds(element):
                return True
        return False

    def fields(self):
        path = ".".join(self.steps)
        return {f"{path}.{field}".rstrip(".") for field in self.inner.fields()}

    def without(self, field):
        prefix = ".".join(self.steps) + "."
        if self.fields() == {field} or self.of_value or not field.startswith(prefix):
            return super().without(field)
        inner = self.inner.without(field.removeprefix(prefix))
        return ElementMatch(self.steps, inner, False)


def parse_range(steps, name, operand):
    bound = order_key(operand)

    def test(value):
        key = order_key(value)
        return key[0] == bound[0] and RANGES[name](key, bound)

    return Leaf(steps, test)


def parse_operator(steps, name, operand):
    if name in ("$eq", "$ne", "$in", "$nin"):
        keys = set(map(order_key, operand if name.endswith("in") else [operand]))
        return Leaf(steps, lambda value: order_key(value) in keys, name[1] == "n")
    if name in RANGES:
        return parse_range(steps, name, operand)
    if name == "$exists":
        absent = operand in (False, None)
        return Leaf(steps, lambda value: value is not MISSING, absent)
    if name == "$size":
        return Leaf(
            steps, lambda v: type(v) is list and len(v) == operand, open_last=False
        )
    if name == "$not":
        return Branch("$nor", [parse_condition(steps, operand)])
    if name == "$all" and operand:
        return Branch("$and", [parse_condition(steps, member) for member in operand])
    if name == "$all":
        return parse_operator(steps, "$in", [])
    of_value = any(key[0] == "$" and key not in LOGICAL for key in operand)
    inner = parse_condition([], operand) if of_value else parse(operand)
    return ElementMatch(steps, inner, of_value)


def parse_condition(steps, condition):
    if not isinstance(condition, dict) or not any(key[0] == "$" for key in condition):
        condition = {"$eq": condition}
    return Branch("$and", [parse_operator(steps, *item) for item in condition.items()])


def parse(filter_):
    children = []
    for key, value in filter_.items():
        if key not in LOGICAL:
            children.append(parse_condition(key.split("."), value))
        elif key == "$or" and len(value) == 1:
            children.append(parse(value[0]))
        else:
            children.append(Branch(key, list(map(parse, value))))
    return Branch("$and", children)


def matching_skus(tree, product):
    conditions = tree.sku_conditions()
    for combine in all, any:
        skus = [
            sku
            for sku in product["skus"]
            if combine(condition.holds({"skus": [sku]}) for condition in conditions)
        ]
        if skus:
            return skus
    return product["skus"]


def sort_value(product, path, descending, spell):
    """An array sorts by its least element, or descending by its greatest."""
    keys = []
    for value in reach(product, path.split("."), False):
        elements = value if isinstance(value, list) else [value]
        elements = [spell(e) if isinstance(e, str) else e for e in elements]
        keys += map(order_key, elements) if elements else [EMPTY_ARRAY]
    return (max if descending else min)(keys, default=order_key(None))


def in_stock(skus):
    return any(sku["status"] == "in_stock" for sku in skus)


def ordered(matches, sort, spell=str):
    """Sorts (product, matching SKUs) pairs that come in id order, by several keys."""

    def key(match):
        product, skus = match
        if path in ("price", "skus.price"):
            return (max if way < 0 else min)(sku["price"] for sku in skus)
        if path == "in_stock":
            return in_stock(skus)
        return sort_value(product, path, way < 0, str if path == "_id" else spell)

    for term in reversed(sort):
        ((path, way),) = term.items()
        matches = sorted(matches, key=key, reverse=way < 0)
    return matches


def price_picker(sort):
    return max if {"skus.price": -1} in sort or {"price": -1} in sort else min


def find(matches, sort):
    """find()'s rows."""
    pick = price_picker(sort)
    return [
        (product["_id"], pick(s["price"] for s in skus), [s["sku_id"] for s in skus])
        for product, skus in ordered(matches, sort)
    ]


def as_text(value):
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def facet(tree, products, field):
    """facets()'s rows: how many products each value of the field would give."""
    rest = tree.without(field)
    steps = field.split(".")
    counts = collections.Counter()
    whole = steps[0] != "skus"
    for product in filter(rest.holds, products):
        values = set()
        for part in [product] if whole else ({"skus": [s]} for s in product["skus"]):
            new = {
                order_key(value)
                for value in reach(part, steps)
                if isinstance(value, (str, int, Decimal))
            }
            if whole or not new <= values and rest.holds(product, part):
                values |= new
        counts.update(values)
    return [(field, as_text(value), count) for (_, value), count in counts.items()]
