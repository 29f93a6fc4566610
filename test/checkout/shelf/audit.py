"""Compares what the catalog says with the model, while the shop is closed."""

from buyers import give_all_back
from editors import MOST_COPIES
from journal import Client, check, select
from model import Item, Json, Order, Shop

MOST_KEPT_ORDERS = 3


def expected_levels(shop: Shop, item: Item) -> Json:
    levels: Json = {
        "held": item.promised_to(paid=False),
        "unshipped": item.promised_to(paid=True),
        "stock": None,
    }
    if item.tracked:
        levels |= {
            "stock": max(item.free(), 0),
            "shortfall": max(-item.free(), 0),
            "on_hand": max(sum(item.shelves), 0),
            "locations": {
                name: max(n, 0) for name, n in zip(shop.locations, item.shelves)},
            "safety_stock": item.safety_stock,
            "backorder_limit": item.backorder_limit,
        }
    return levels


def check_order(order: Order, stored: Json | None) -> None:
    if order.state is None or stored is None:
        check(order.state is None and stored is None, order.id, order.state, stored)
        return
    check(order.is_over or stored["state"] == order.state, order.state, stored)
    lines = {line["sku_id"]: line for line in stored["lines"]}
    for item, line in order.lines.items():
        if line.ordered_as and not item.gone:
            shown = lines.get(line.ordered_as)
            check(shown, line, stored)
            assert shown
            units = shown["quantity"] - shown["returned"], shown["shipped"]
            check(units == (line.units, line.shipped), line, stored)


def end_overdue_holds(shop: Shop, client: Client) -> None:
    """Another process may be giving one back, so releasing it waits for that."""
    for order in shop.orders:
        if order.overdue:
            client.read(f"SELECT sku_store.expire_holds('{shop.catalog}')")
            release = select("release_hold", shop.catalog, order.id)
            outcome = client.read(f"SELECT to_json(outcome) FROM ({release}) AS answer")
            check(outcome in ("ok", "expired"), order.id, outcome)
            give_all_back(order, "expired" if outcome == "expired" else "cancelled")


def forget_orders(shop: Shop) -> None:
    """Buyers stop asking about all but the last few orders that need nothing more."""
    shop.orders = [order for order in shop.orders if order.state]
    done = [
        order for order in shop.orders
        if order.state != "held" and (shop.shipping or not order.is_paid)
        and not any(line.promised and not it.gone for it, line in order.lines.items())
    ]
    for order in done[:-MOST_KEPT_ORDERS]:
        shop.orders.remove(order)
        for item in order.lines:
            item.orders.remove(order)


def audit(shop: Shop, client: Client) -> str:
    """Returns the server's time."""
    end_overdue_holds(shop, client)
    orders = shop.random.sample(shop.orders, min(2, len(shop.orders)))
    name = f"'{shop.catalog}'"
    books = client.read(f"""
        SELECT json_build_object(
            'time', clock_timestamp(),
            'docs', ARRAY(SELECT doc::jsonb FROM {shop.catalog}),
            'orders', ARRAY(SELECT sku_store.get_order({name}, unnest(
                '{{{",".join(order.id for order in orders)}}}'::text[]))),
            'levels', ARRAY(SELECT sku_store.stock_levels({name})))""")
    check("error" not in books, books)
    levels = {row["sku_id"]: row for row in books["levels"]}
    codes = {item.code for item in shop.items.values()}
    check(levels.keys() == codes, levels, codes)
    for item in shop.items.values():
        stored, expected = levels[item.code], expected_levels(shop, item)
        check(stored | expected == stored, stored, "the shelf says", expected)
    for order, stored in zip(orders, books["orders"]):
        check_order(order, stored)

    for doc in books["docs"]:
        copies = shop.copies.setdefault(doc["_id"], [])
        copies.append(doc)
        del copies[:-MOST_COPIES]
    forget_orders(shop)
    return str(books["time"])


def close_books(shop: Shop, client: Client) -> None:
    for item in shop.items.values():
        history = select("stock_history", shop.catalog, item.product, item.code)
        total = client.read(f"SELECT coalesce(sum(change), 0) FROM ({history}) AS rows")
        stock = expected_levels(shop, item)["stock"] or 0
        check(total == stock, item.code, "the ledger sums to", total, "and not", stock)
    errors = client.read(f"""
        SELECT to_json(ARRAY(SELECT finding FROM sku_store.check_catalog(
            '{shop.catalog}') AS finding WHERE severity = 'error'))""")
    check(errors == [], errors)
