"""The warehouse's calls: counts that come late, twice and out of order, and moves."""

from buyers import Cause, missing
from journal import Action, select
from model import Count, Item, Json, Shop

MOST_WAITING_COUNTS = 4


def finding(shop: Shop, item: Item, location: int) -> int:
    """Mostly what the books have, but units go missing and turn up."""
    return max(0, item.shelves[location] + shop.random.choice([0, 0, 0, -9, -1, 2, 4]))


def take_counts(shop: Shop, time: str) -> None:
    """Counts some shelves while the shop is closed."""
    for item in shop.some_items(4):
        location = shop.some_location() or 0
        found = finding(shop, item, location)
        item.counts.append(Count(item, location, shop.tick(), time, found, found))
        del item.counts[:-MOST_WAITING_COUNTS]


def count_causes(shop: Shop, count: Count) -> list[Cause]:
    item = count.item
    # Nobody has said whether the warehouse still counts the units of these orders.
    undecided = shop.shipping is None and shop.had_orders and (any(
        order.is_paid and order.lines[item].shipped and order.moment < count.moment
        for order in item.orders
    ) or None)
    stale = count.moment < item.counted[count.location]
    return [
        ("55000", undecided),
        ("stale", stale or count.moment < item.reloaded and None),
    ]


def believe(shop: Shop, count: Count) -> None:
    item = count.item
    # This changes the books and moves nothing, so the other counts do not hear of it.
    waiting, item.counts = item.counts, []
    item.tracked, item.shelves[count.location] = True, 0
    if count.now >= 0:
        item.move(count.location, count.now)
    elif shop.shipping != "reported":
        item.move(0, count.now + item.pick(-count.now).total())
    item.counts = waiting
    item.counted[count.location] = count.moment


def sku_row(item: Item) -> Json:
    return {"product_id": item.product, "sku_id": item.code}


def send_count(shop: Shop) -> Action:
    for item in shop.some_items(1):
        if not item.counts:
            return
        count, code = shop.random.choice(item.counts), item.code
        row = sku_row(item) | {"on_hand": count.found} | shop.at(count.location)
        answer = yield select("update_skus", shop.catalog, [row], count.time)
        if answer.succeeded(missing(item, code), *count_causes(shop, count)):
            believe(shop, count)


def import_count(shop: Shop) -> Action:
    """Its answer has no outcome, so nothing else may make it doubtful."""
    for item in shop.some_items(1):
        counts = [count for count in item.counts if count.moment > item.reloaded]
        if not counts or item.product in shop.edited or shop.locations:
            return
        shop.edited.add(item.product)
        count = shop.random.choice(counts)
        row = {"sku": item.code, "stock": count.found} | shop.at(count.location)
        sheet = "\n".join(",".join(map(str, cells)) for cells in (row, row.values()))
        options = {"mode": "merge", "stock": "on_hand", "counted_at": count.time}
        answer = yield select("import", shop.catalog, sheet, options)
        undecided, (_, stale) = count_causes(shop, count)
        if answer.succeeded(("55000", None) if stale else undecided) and not stale:
            believe(shop, count)


def count_now(shop: Shop) -> Action:
    for item in shop.some_items(1):
        code, location = item.code, shop.some_location() or 0
        found = finding(shop, item, location)
        row = sku_row(item) | {"on_hand": found} | shop.at(location)
        answer = yield select("update_skus", shop.catalog, [row])
        count = Count(item, location, shop.tick(), "", found, found)
        if answer.succeeded(missing(item, code), *count_causes(shop, count)):
            believe(shop, count)


def restock(shop: Shop) -> Action:
    for item in shop.some_items(1):
        if item.free() > 12:
            return
        code, units = item.code, shop.random.randint(1, 6)
        sql = select(
            "increment_stock", shop.catalog, item.product, code, units, shop.new_key())
        answer = yield sql
        if answer.succeeded(missing(item, code)):
            item.move(0, units)
            shop.repeatable.append(sql)


def adjust(shop: Shop) -> Action:
    """Receipts, write-offs and transfers, of one or two items at once."""
    places = range(len(shop.locations) or 1)
    moves = []
    for item in shop.some_items(2):
        units = shop.random.randint(1, 4)
        changes = shop.random.choice([[units], [-units], *3 * [[-units, units]]])
        where = shop.random.sample(places, len(places))
        moves += [(item, item.code, *move) for move in zip(where, changes)]
    if not moves:
        return
    lines = [sku_row(it) | shop.at(place) | {"change": n} for it, _, place, n in moves]
    sql = select("adjust_stock", shop.catalog, lines, shop.new_key())
    answer = yield sql
    if answer.succeeded(
        *(missing(item, code) for item, code, _, _ in moves),
        *(("conflict", not item.tracked) for item, _, _, _ in moves),
        ("insufficient_stock",
         any(n < 0 and it.shelves[place] < -n for it, _, place, n in moves)),
    ):
        for item, _, place, change in moves:
            item.move(place, change)
        shop.repeatable.append(sql)


def set_terms(shop: Shop) -> Action:
    for item in shop.some_items(1):
        if not item.tracked:
            return
        code, units = item.code, shop.random.choice([0, 0, 1, 4])
        term = shop.random.choice(["safety_stock", "backorder_limit"])
        answer = yield select(
            "update_skus", shop.catalog, [sku_row(item) | {term: units}])
        unreported = term == "backorder_limit" and shop.shipping != "reported"
        if answer.succeeded(
            missing(item, code),
            ("55000", unreported and (units > 0 or None)),
        ):
            setattr(item, term, units)
