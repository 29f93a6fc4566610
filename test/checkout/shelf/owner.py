"""The owner's calls, which are made while nothing else runs."""

from editors import claim_item, drop_item, insert, latest_copy, save, update
from journal import Action, select
from model import LOCATIONS, PRODUCTS, Shop


def forget_counts(shop: Shop) -> None:
    for item in shop.items.values():
        item.counts.clear()


def choose_shipping(shop: Shop) -> Action:
    """Orders whose shipping nobody had thought about turn out to be unshipped."""
    if shop.shipping == "reported":
        return
    choice = shop.random.choice(["at_sale", "reported", "reported"])
    answer = yield select("configure_catalog", shop.catalog, {"shipping": choice})
    answer.succeeded()
    if (shop.shipping, choice) == (None, "reported"):
        for order in shop.orders:
            for item, line in order.lines.items():
                for place in (*sorted(line.origin), None):
                    units = line.shipped if place is None else line.origin[place]
                    units = min(units, line.shipped)
                    item.move(place or 0, units)
                    line.shipped -= units
                    line.promised += units
                line.left_untracked = False
    shop.shipping = choice
    forget_counts(shop)


def open_locations(shop: Shop) -> Action:
    if not shop.locations:
        options = {"locations": LOCATIONS}
        (yield select("configure_catalog", shop.catalog, options)).succeeded()
        shop.locations = LOCATIONS


def stop_tracking(shop: Shop) -> Action:
    item = claim_item(shop)
    if not item or not item.tracked or item.safety_stock or item.backorder_limit:
        return
    if any(order.lines[item].shipped for order in item.orders):
        return
    sku = f"skus.{latest_copy(shop, item)[1]}"
    change = {"$set": {f"{sku}.stock": None, f"{sku}.status": "in_stock"}}
    (yield update(shop, item.product, change)).succeeded()
    item.tracked, item.shelves = False, [0] * len(LOCATIONS)
    item.counts.clear()
    del shop.copies[item.product]


def state_stock(shop: Shop) -> Action:
    """States the sellable units blindly, which also starts their tracking."""
    item = claim_item(shop)
    if not item or item.backorder_limit or any(it.overdue for it in item.orders):
        return
    doc, place = latest_copy(shop, item)
    units = doc["skus"][place]["stock"] = shop.random.randint(1, 8)
    blind = select("set_stock", shop.catalog, item.product, item.code, units)
    sql = blind if item.tracked else shop.random.choice([blind, save(shop, doc)])
    answer = yield sql
    if answer.succeeded(("conflict", sql == blind and item.is_promised())):
        free = item.free() if item.tracked else -item.promised()
        item.restate(units - free, shop.tick())


def truncate(shop: Shop) -> Action:
    """The products that follow are new, unless they are the stored documents."""
    shop.edited.update(PRODUCTS)
    if shop.random.random() < 0.5:
        (yield f"TRUNCATE {shop.catalog};\nSELECT 1").succeeded()
        for item in list(shop.items.values()):
            drop_item(shop, item)
        return
    answer = yield (
        "SELECT set_config('shelf.docs', coalesce(jsonb_agg(doc), '[]')::text, true) "
        f"FROM {shop.catalog};\nTRUNCATE {shop.catalog};\n"
        + insert(shop, "jsonb_array_elements(current_setting('shelf.docs')::jsonb)")
        + ";\nSELECT 1"
    )
    answer.succeeded()
    for item in shop.items.values():
        item.reloaded = shop.tick()


def purge(shop: Shop) -> Action:
    """Only the orders that have promised units outlive this."""
    if any(it.overdue or any(item.gone for item in it.lines) for it in shop.orders):
        return
    (yield select("purge_history", shop.catalog, "0")).succeeded()
    for order in shop.orders:
        if not any(line.promised for line in order.lines.values()):
            for item in order.lines:
                item.orders.remove(order)
            order.state, order.lines = None, {}
    shop.repeatable.clear()
    forget_counts(shop)
