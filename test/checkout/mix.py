"""Runs a random mix of checkouts on a few scarce SKUs, then audits the stock.

Connects by the PG* variables, and adds its own products to an existing catalog.
The books are kept from the answers that the clients got, so a sale that the server
acknowledged and then lost, or applied twice, shows as a difference.
"""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import psycopg
from psycopg.rows import namedtuple_row
from psycopg.types.json import Jsonb

SIZES = ["s", "m"]
START_STOCK = 6
START_PRICE = 10
HOLDS = [None, timedelta(0), timedelta(hours=1)]
OUTAGE_SECONDS = 180
WEIGHTS = {
    "order": 30, "confirm": 6, "cancel": 6, "give_back": 6, "expire": 3, "restock": 16,
    "sell": 6, "flash": 12, "retry": 8, "save": 2, "update": 3, "load": 1,
    "amend": 12, "write_off": 3,
}  # fmt: skip


@dataclass
class Order:
    """What the clients were told about an order."""

    lines: Counter  # as placed, or as last amended
    prices: Counter
    repriced: set = field(default_factory=set)
    returned: Counter = field(default_factory=Counter)
    amended: bool = False
    confirmed: bool = False
    cancelled: bool = False


def as_lines(pairs, **more):
    return Jsonb(
        [{"product_id": p, "sku_id": s, "quantity": n, **more} for (p, s), n in pairs]
    )


def summed(pairs):
    return sum((Counter({sku: n}) for sku, n in pairs), Counter())


def per_sku(lines, column):
    return Counter({(it["product_id"], it["sku_id"]): it[column] for it in lines})


def check(condition, *evidence):
    if not condition:
        raise AssertionError(evidence)


def is_outage(error):
    if isinstance(error, psycopg.errors.DeadlockDetected):
        return False

    # Citus passes on the loss of a worker without an SQLSTATE of its own.
    if isinstance(error, psycopg.InternalError):
        lost = "closed the connection|SSL SYSCALL|invalid socket|could not commit"
        return re.search(lost, str(error))
    return isinstance(error, psycopg.OperationalError)


class Session:
    """A connection that, if asked to, repeats a call until it gets an answer."""

    def __init__(self, options):
        self.options = options
        self.connection = None
        self.tally = Counter()

    def run(self, sql, *args):
        """Returns the first row."""
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            try:
                if self.connection is None or self.connection.closed:
                    self.connection = psycopg.connect(
                        autocommit=True,
                        row_factory=namedtuple_row,
                        prepare_threshold=None,  # for PgBouncer
                    )
                cursor = self.connection.execute(sql, args)
                return cursor.fetchone()
            except psycopg.Error as error:
                patient = self.options.outages and time.monotonic() < deadline
                if not (patient and is_outage(error)):
                    raise
                self.tally["unanswered"] += 1
                time.sleep(0.05)

    def call(self, function, *args):
        marks = ", ".join(["%s"] * (len(args) + 1))
        verb = "CALL" if function == "flash_decrement" else "SELECT * FROM"
        sql = f"{verb} sku_store.{function}({marks})"
        return self.run(sql, self.options.catalog, *args)

    def read(self, product_id):
        sql = f"SELECT doc FROM {self.options.catalog} WHERE id = %s"
        return self.run(sql, product_id).doc


class Shop:
    """What the clients share."""

    def __init__(self, options):
        self.prefix = f"mix{options.seed}"
        self.products = {
            f"{self.prefix}-{n}": self.document(f"{self.prefix}-{n}")
            for n in range(options.products)
        }
        self.skus = [(product, size) for product in self.products for size in SIZES]
        self.orders = {}
        self.order_ids = []

    def document(self, product_id):
        skus = [
            {"sku_id": size, "attrs": {"size": size},
             "price": START_PRICE, "stock": START_STOCK}
            for size in SIZES
        ]  # fmt: skip
        return {"_id": product_id, "category": self.prefix, "skus": skus}


class Client(Session):
    def __init__(self, options, shop, number):
        super().__init__(options)
        self.shop = shop
        self.name = f"{shop.prefix}-{number}"
        self.random = random.Random(self.name)
        self.keys = 0
        self.moved = Counter()
        self.own_orders = []
        self.returns = []
        self.refused_orders = []
        self.successes = []

    def work(self):
        weights = {a: w for a, w in WEIGHTS.items() if a not in self.options.skip}
        calls = 0
        while calls < self.options.calls or (
            self.options.until and not self.options.until.exists()
        ):
            (action,) = self.random.choices(list(weights), list(weights.values()))
            self.tally[f"{action} {getattr(self, action)()}"] += 1
            calls += 1

    def new_key(self):
        self.keys += 1
        return f"{self.name}-{self.keys}"

    def keyed(self, *call):
        answer = self.call(*call)
        if answer.outcome == "ok":
            self.successes.append((call, answer))
        return answer

    def recent_order(self):
        """Anyone's, so that clients meet on one order."""
        order_id = self.random.choice(self.shop.order_ids[-12:] or ["none"])
        return order_id, self.shop.orders.get(order_id)

    def some_pairs(self, most):
        skus = self.random.choices(self.shop.skus, k=self.random.randint(1, most))
        return [(sku, self.random.randint(1, 2)) for sku in skus]

    def buy(self, function, order_id, pairs, *request_id):
        """Now and then the buyer insists on the price that the shop began with."""
        price = START_PRICE if self.random.random() < 0.25 else None
        lines = as_lines(pairs, expected_price=price) if price else as_lines(pairs)
        hold = self.random.choice(HOLDS)
        answer = self.keyed(function, order_id, lines, hold, *request_id)
        for line in answer.lines:
            differs = price not in (None, line["price"])
            # More of a SKU whose price has changed needs the order's as expected.
            may_differ = function == "amend_order" and price is None
            refused = line["outcome"] == "price_changed"
            check(differs == refused or may_differ, price, answer)
        return answer

    def order(self):
        order_id, pairs = self.new_key(), self.some_pairs(4)
        answer = self.buy("place_order", order_id, pairs)

        # If the first answer was lost, the hold may have expired before the second.
        if answer.outcome in ("ok", "expired"):
            prices = per_sku(answer.lines, "price")
            self.shop.orders[order_id] = Order(summed(pairs), prices)
            self.shop.order_ids.append(order_id)
            self.own_orders.append(order_id)
        else:
            self.refused_orders.append(order_id)
        return answer.outcome

    def amend(self):
        """Only its own orders, so that the client knows which basket came last."""
        if not self.own_orders:
            return "idle"
        order_id = self.random.choice(self.own_orders[-2:])
        order = self.shop.orders[order_id]
        kept = [(sku, 1) for sku in order.lines if self.random.random() < 0.7]
        pairs = kept + self.some_pairs(1)
        answer = self.buy("amend_order", order_id, pairs, self.new_key())

        if answer.outcome == "ok" or answer.replayed:
            prices = per_sku(answer.lines, "price")
            both = order.prices.keys() & prices.keys()
            order.repriced |= {sku for sku in both if prices[sku] != order.prices[sku]}
            order.lines, order.prices, order.amended = summed(pairs), prices, True
        return answer.outcome

    def confirm(self):
        order_id, order = self.recent_order()
        outcome = self.call("confirm_order", order_id).outcome
        if outcome == "ok":
            order.confirmed = True
        return outcome

    def cancel(self):
        order_id, order = self.recent_order()
        outcome = self.call("cancel_order", order_id).outcome
        if outcome == "ok":
            order.cancelled = True
        return outcome

    def give_back(self, restock=True):
        order_id, order = self.recent_order()
        sku = self.random.choice(list(order.lines) if order else self.shop.skus)
        lines = as_lines([(sku, 1)], restock=restock)
        outcome = self.keyed("cancel_order", order_id, lines, self.new_key()).outcome
        if outcome == "ok":
            self.returns.append((order, sku))
            self.moved[sku] -= 0 if restock else 1
        return outcome

    def write_off(self):
        return self.give_back(restock=False)

    def expire(self):
        expired = self.call("expire_holds", self.random.randint(1, 10)).expire_holds
        return "ok" if expired else "idle"

    def move(self, function, sign, most):
        sku = self.random.choice(self.shop.skus)
        quantity = self.random.randint(1, most)
        if self.options.outages or self.random.random() < 0.5:
            answer = self.keyed(function, *sku, quantity, self.new_key())
        else:
            answer = self.call(function, *sku, quantity)

        if answer.outcome == "ok":
            check(answer.stock >= 0, answer)
            self.moved[sku] += sign * quantity
        else:
            check(answer.outcome == "insufficient_stock", answer)
            check(answer.stock < quantity, answer, quantity)
        return answer.outcome

    def restock(self):
        return self.move("increment_stock", +1, 5)

    def sell(self):
        return self.move("decrement_stock", -1, 2)

    def flash(self):
        return self.move("flash_decrement", -1, 2)

    def retry(self):
        if not self.successes:
            return "idle"
        call, first = self.random.choice(self.successes[-20:])
        answer = self.call(*call)
        if answer.outcome not in ("cancelled", "expired"):
            check(answer == first._replace(replayed=True), call, first, answer)
        return answer.outcome

    def stale_copies(self):
        copies = [dict(doc, name=self.new_key()) for doc in self.shop.products.values()]
        self.random.shuffle(copies)
        return copies

    def save(self):
        return self.call("put_product", Jsonb(self.stale_copies()[0])).outcome

    def load(self):
        sql = "SELECT sku_store.import(%s, %s) AS report"
        self.run(sql, self.options.catalog, json.dumps(self.stale_copies()))
        return "ok"

    def update(self):
        self.call(
            self.random.choice(["update_one", "update_many"]),
            Jsonb({"category": self.shop.prefix}),
            Jsonb({"$set": {"skus.$[].price": self.random.randint(5, 50)}}),
        )
        return "ok"


def audit_order(order, stored):
    """Returns the units that the order still has."""
    check(stored is not None, "an acknowledged order is lost", order)
    check(not order.cancelled or stored["state"] == "cancelled", order, stored)
    check(not order.confirmed or stored["state"] in ("confirmed", "cancelled"), stored)

    whole = order.cancelled or stored["state"] == "expired"
    bought = per_sku(stored["lines"], "quantity")
    returned = bought if whole else order.returned

    # An amendment buys again what was returned before it, which only the server knows.
    before = order.returned if order.amended else Counter()
    check(order.lines <= bought <= order.lines + before, order, stored)
    check(order.returned <= bought, order, stored)
    check(all(order.returned[sku] for sku in order.repriced), order)
    check(order.prices <= per_sku(stored["lines"], "price"), order, stored)
    check(per_sku(stored["lines"], "returned") == returned, order, stored)
    return bought - returned


def audit(session, shop, clients):
    expected = Counter({sku: START_STOCK for sku in shop.skus})
    for client in clients:
        expected.update(client.moved)
        for order, sku in client.returns:
            order.returned[sku] += 1
        for order_id in client.refused_orders:
            check(session.call("get_order", order_id).get_order is None, order_id)
    for order_id, order in shop.orders.items():
        expected.subtract(audit_order(order, session.call("get_order", order_id)[0]))

    for product_id in shop.products:
        for sku in session.read(product_id)["skus"]:
            books = expected[product_id, sku["sku_id"]]
            check(sku["stock"] == books >= 0, product_id, sku, f"the books say {books}")
            check(sku["status"] == ("in_stock" if books else "out_of_stock"), sku)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("catalog")
    add("--seed", type=int, default=1, help="use each seed once on a catalog")
    add("--clients", type=int, default=8)
    add("--products", type=int, default=4)
    add("--calls", type=int, default=300, help="per client")
    add("--until", type=Path, help="then go on until this file exists")
    add("--outages", action="store_true", help="repeat calls that lose their server")
    add("--skip", nargs="*", default=[], choices=WEIGHTS, help="actions to leave out")
    return parser.parse_args()


def main():
    options = parse_options()
    shop = Shop(options)
    session = Session(options)
    session.run("SELECT sku_store.define_attr('size', %s)", SIZES)
    for doc in shop.products.values():
        check(session.call("put_product", Jsonb(doc), "").outcome == "created", doc)

    clients = [Client(options, shop, number) for number in range(options.clients)]
    with ThreadPoolExecutor(options.clients) as pool:
        list(pool.map(Client.work, clients))
    audit(session, shop, clients)
    tally = sum((client.tally for client in clients), Counter())
    json.dump(tally, sys.stdout, sort_keys=True)


if __name__ == "__main__":
    main()
