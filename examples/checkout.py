"""A checkout for an app server: hold the basket, take payment, confirm.

Run it with the PG* variables set, on a database with the extension:

    python3 examples/checkout.py
"""

import random
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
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


def checkout(
    store: Store,
    order_id: str,
    basket: Sequence[Mapping[str, object]],
    pay: Callable[[], bool],
) -> str:
    """Make the order id once per basket, before the first attempt."""
    held = store.call(
        "SELECT * FROM sku_store.place_order(%s, %s, %s, %s)",
        CATALOG, order_id, Jsonb(basket), HOLD,
    )  # fmt: skip
    if held["outcome"] != "ok":
        refused = [line for line in held["lines"] if line["outcome"] != "ok"]
        return ", ".join(f"{line['sku_id']}: {line['outcome']}" for line in refused)

    if not pay():
        store.call("SELECT * FROM sku_store.cancel_order(%s, %s)", CATALOG, order_id)
        return "payment declined"

    confirmed = store.call(
        "SELECT * FROM sku_store.confirm_order(%s, %s)", CATALOG, order_id
    )
    if confirmed["outcome"] != "ok":
        return f"the hold is {confirmed['outcome']}: refund the payment"
    return "sold"


def open_shop(store: Store) -> None:
    if not store.call("SELECT to_regclass(%s) AS found", CATALOG)["found"]:
        store.call("SELECT sku_store.create_catalog(%s)", CATALOG)
    mug = {"sku_id": "mug-1", "attrs": {}, "price": 12, "stock": 0}
    store.call(
        "SELECT sku_store.put_product(%s, %s)",
        CATALOG, Jsonb({"_id": "mug", "skus": [mug]}),
    )  # fmt: skip
    store.call("SELECT sku_store.set_stock(%s, 'mug', 'mug-1', 3)", CATALOG)


def main() -> None:
    store = Store()
    open_shop(store)
    basket = [{"product_id": "mug", "sku_id": "mug-1", "quantity": 2}]
    ann, bob, cy = (str(uuid.uuid4()) for _ in range(3))

    print("Ann:", checkout(store, ann, basket, pay=lambda: False))
    print("Bob:", checkout(store, bob, basket, pay=lambda: True))
    print("Bob again:", checkout(store, bob, basket, pay=lambda: True))
    print("Cy:", checkout(store, cy, basket, pay=lambda: True))


if __name__ == "__main__":
    main()
