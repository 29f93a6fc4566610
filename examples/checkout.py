"""A checkout for an app server: hold a basket, amend it, take payment, confirm, ship.

Run it with the PG* variables set, on a database with the extension:

    python3 examples/checkout.py
"""

import random
import time
import uuid
from collections.abc import Callable, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

import psycopg
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

CATALOG = "example_products"
HOLD = timedelta(minutes=15)
ATTEMPTS = 8

Row = dict[str, Any]


class Store:
    """One connection, made again when it is lost."""

    def __init__(self) -> None:
        self.connection: psycopg.Connection[Row] | None = None

    def call(self, sql: str, *args: object) -> Row:
        """Runs one statement as its own transaction, and repeats it if need be.

        After a lost connection nobody knows whether the statement committed.
        Repeating it is safe because each of ours carries an order or request id.
        """
        for attempt in range(1, ATTEMPTS):
            try:
                return self.call_once(sql, args)
            except psycopg.OperationalError:  # also 40001 and 40P01
                time.sleep(random.uniform(0, 0.05 * 2**attempt))
        return self.call_once(sql, args)

    def call_once(self, sql: str, args: Sequence[object]) -> Row:
        if self.connection is None or self.connection.closed:
            # No prepared statements, which PgBouncer before 1.21 cannot carry.
            self.connection = psycopg.connect(
                autocommit=True, row_factory=dict_row, prepare_threshold=None
            )
        (row,) = self.connection.execute(sql, args).fetchall()
        return row


def describe(answer: Row) -> str:
    """A refused line has the SKU's present price and stock, to show the buyer."""
    refusals = [
        f"{line['outcome']}: {line['sku_id']} costs {line['price']}, "
        f"{line['stock']} left"
        for line in answer["lines"]
        if line["outcome"] != "ok"
    ]
    return "; ".join(refusals) or str(answer["outcome"])


def hold(store: Store, order_id: str, basket: Sequence[Row]) -> str:
    """Make the order id once per buyer's checkout, before the first attempt."""
    answer = store.call(
        "SELECT * FROM sku_store.place_order(%s, %s, %s, %s)",
        CATALOG, order_id, Jsonb(basket), HOLD,
    )  # fmt: skip
    return describe(answer)


def amend(store: Store, order_id: str, basket: Sequence[Row], request_id: str) -> str:
    """Also restarts the hold.  If it is refused, the buyer keeps the old basket."""
    answer = store.call(
        "SELECT * FROM sku_store.amend_order(%s, %s, %s, %s, %s)",
        CATALOG, order_id, Jsonb(basket), HOLD, request_id,
    )  # fmt: skip
    return describe(answer)


def advance(store: Store, function: str, order_id: str) -> Row:
    return store.call(f"SELECT * FROM sku_store.{function}(%s, %s)", CATALOG, order_id)


def settle(store: Store, order_id: str, pay: Callable[[], bool]) -> str:
    if not pay():
        advance(store, "release_hold", order_id)
        return "payment declined"

    answer = advance(store, "confirm_order", order_id)
    if answer["outcome"] == "expired":
        answer = advance(store, "revive_order", order_id)
    if answer["outcome"] != "ok":
        advance(store, "release_hold", order_id)
        return f"{answer['outcome']}: refund the payment"
    total = sum(
        Decimal(str(line["price"])) * (line["quantity"] - line["returned"])
        for line in answer["lines"]
    )
    return f"sold for {total:.2f}"


def ship(store: Store, order_id: str) -> str:
    """Until then the units are on the shelf, and the warehouse counts them."""
    return describe(advance(store, "ship_order", order_id))


def take_back(store: Store, order_id: str, line: Row, request_id: str) -> str:
    answer = store.call(
        "SELECT * FROM sku_store.cancel_order(%s, %s, %s, %s)",
        CATALOG, order_id, Jsonb([line]), request_id,
    )  # fmt: skip
    return describe(answer)


def open_shop(store: Store) -> None:
    if not store.call("SELECT to_regclass(%s) AS found", CATALOG)["found"]:
        store.call("SELECT sku_store.create_catalog(%s)", CATALOG)
    options = Jsonb({"shipping": "reported"})
    store.call("SELECT sku_store.configure_catalog(%s, %s)", CATALOG, options)
    mug = {"sku_id": "mug-1", "attrs": {}, "price": 12, "stock": 0}
    store.call(
        "SELECT sku_store.put_product(%s, %s)",
        CATALOG, Jsonb({"_id": "mug", "skus": [mug]}),
    )  # fmt: skip
    store.call("SELECT sku_store.set_stock(%s, 'mug', 'mug-1', 3)", CATALOG)


def mugs(quantity: int, **more: object) -> Row:
    return {"product_id": "mug", "sku_id": "mug-1", "quantity": quantity, **more}


def new_id() -> str:
    return str(uuid.uuid4())


def main() -> None:
    store = Store()
    open_shop(store)
    ann, bob, cy = new_id(), new_id(), new_id()

    print("Ann holds:", hold(store, ann, [mugs(3, expected_price=12)]))
    print("Ann pays:", settle(store, ann, pay=lambda: False))
    print("Bob saw an old price:", hold(store, bob, [mugs(1, expected_price=10)]))
    print("Bob holds:", hold(store, bob, [mugs(1, expected_price=12)]))
    print("Bob wants four:", amend(store, bob, [mugs(4)], new_id()))
    print("Bob wants two:", amend(store, bob, [mugs(2)], new_id()))
    print("Bob pays:", settle(store, bob, pay=lambda: True))
    print("Bob's parcel leaves:", ship(store, bob))
    print("One broke:", take_back(store, bob, mugs(1, restock=False), new_id()))
    print("Bob's bill:", settle(store, bob, pay=lambda: True))
    print("Cy holds:", hold(store, cy, [mugs(2, expected_price=12)]))


if __name__ == "__main__":
    main()
