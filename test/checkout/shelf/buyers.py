"""The calls of buyers and of those who serve them: sales, orders, shipping, returns."""

from collections import Counter
from collections.abc import Iterable

from journal import Action, Answer, check, select
from model import Item, Json, Line, Order, Shop

Cause = tuple[str, bool | None]
Basket = list[tuple[Item, str, int]]  # with the code by which the caller knows each

MISSING = "no_such_product|no_such_sku"
OVERDUE, LONG = "0", "1 hour"
MOST_OPEN_ORDERS = 10


def as_lines(basket: Basket, **more: object) -> list[Json]:
    return [
        {"product_id": item.product, "sku_id": code, "quantity": units, **more}
        for item, code, units in basket
    ]


def missing(item: Item, code: str) -> Cause:
    return MISSING, item.gone or item.code != code


def order_causes(order: Order, if_over: bool | None = True) -> list[Cause]:
    return [
        ("no_such_order", order.state is None),
        ("cancelled|expired", order.is_over and if_over),
        ("expired", order.overdue and None),
    ]


def unknown_to(order: Order, item: Item, code: str) -> Cause:
    """An order's calls take the code that was ordered, or the present one."""
    line = order.lines.get(item)
    known = line and (code == line.ordered_as or code == item.code and not item.gone)
    return f"conflict|{MISSING}", not known and None


def any_gone(items: Iterable[Item]) -> bool:
    return any(item.gone for item in items)


def some_order(shop: Shop, *states: str | None) -> Order | None:
    """Mostly one in these states, and mostly an old one, so that few stay open."""
    apt = [order for order in shop.orders if order.state in states]
    orders = apt if shop.random.random() < 0.85 else shop.orders
    return shop.random.choice(orders[:4] + orders[-2:]) if orders else None


def some_line(shop: Shop, order: Order) -> Basket:
    item, line = shop.random.choice(list(order.lines.items()))
    code = shop.random.choice([item.code, line.ordered_as or item.code])
    return [(item, code, shop.random.randint(1, max(line.units, 1)))]


def leave(item: Item, line: Line, units: int, at: int | None = None) -> Counter[int]:
    line.promised -= units
    line.shipped += units
    line.left_untracked |= not item.tracked
    line.origin += (picked := item.pick(units, at))
    return picked


def promise(shop: Shop, order: Order, item: Item, code: str, units: int) -> None:
    if item not in order.lines:
        order.lines[item] = Line(code)
        item.orders.append(order)
    order.lines[item].promised += units
    if order.is_paid and shop.shipping != "reported":
        leave(item, order.lines[item], units)


def come_back(item: Item, line: Line, units: int, location: int | None = None) -> None:
    line.shipped -= units
    if not line.left_untracked:
        item.move(location or 0, units)


def give_all_back(order: Order, state: str) -> None:
    for item, line in order.lines.items():
        line.promised, line.lapsed = 0, line.promised
        come_back(item, line, line.shipped)
    order.state, order.overdue = state, False


def sell(shop: Shop) -> Action:
    for item in shop.some_items(1):
        code, units = item.code, shop.random.randint(1, 3)
        sql = select(
            "decrement_stock", shop.catalog, item.product, code, units, shop.new_key())
        answer = yield sql
        short = item.lacks(units + item.backorder_limit)
        if answer.succeeded(missing(item, code), ("insufficient_stock", short)):
            item.pick(units)
            shop.repeatable.append(sql)


def place(shop: Shop) -> Action:
    if sum(not it.is_over for it in shop.orders) > MOST_OPEN_ORDERS or not shop.items:
        return
    basket = [(it, it.code, shop.random.randint(1, 3)) for it in shop.some_items(3)]
    hold = shop.random.choice([None, OVERDUE, LONG, LONG])
    order = Order(shop.new_key())
    shop.orders.append(order)
    sql = select("place_order", shop.catalog, order.id, as_lines(basket), hold)
    answer = yield sql
    if not answer.succeeded(
        *(missing(item, code) for item, code, _ in basket),
        *(("insufficient_stock", item.lacks(units)) for item, _, units in basket),
    ):
        return
    order.state, order.moment = "held" if hold else "placed", shop.tick()
    order.overdue = hold == OVERDUE
    shop.had_orders = True
    for item, code, units in basket:
        least, most = (item.backordered(units, overdue) for overdue in (False, True))
        check(least <= line_of(answer, code)["backordered"] <= most, most, answer)
        promise(shop, order, item, code, units)
    shop.repeatable.append(sql)


def line_of(answer: Answer, code: str | None) -> Json:
    lines: list[Json] = [it for it in answer.rows[0]["lines"] if it["sku_id"] == code]
    check(len(lines) == 1, code, answer)
    return lines[0]


def confirm(shop: Shop) -> Action:
    if not (order := some_order(shop, "held", None)):
        return
    answer = yield select("confirm_order", shop.catalog, order.id)
    held = order.state == "held"
    short = any(
        line.promised
        > max(sum(item.shelves) + item.backorder_limit - item.promised_to(True), 0)
        for item, line in order.lines.items() if item.tracked and not item.gone
    )
    gone = any_gone(item for item, line in order.lines.items() if line.units)
    if answer.succeeded(
        *order_causes(order),
        ("insufficient_stock", held and short),
        (MISSING, any_gone(order.lines) and (held and gone or None)),
    ):
        order.state, order.overdue, order.moment = "confirmed", False, shop.tick()
        for item, line in order.lines.items():
            if line.promised and shop.shipping != "reported":
                leave(item, line, line.promised)


def revive(shop: Shop) -> Action:
    """A payment comes after its hold has been given back."""
    expired = [order for order in shop.orders if order.state == "expired"]
    if not expired:
        return
    order = shop.random.choice(expired)
    answer = yield select("revive_order", shop.catalog, order.id)
    wanted = {
        item: line.lapsed for item, line in order.lines.items()
        if line.lapsed and order.state == "expired"
    }
    if answer.succeeded(
        ("cancelled", order.state == "cancelled"),
        (MISSING, any_gone(order.lines) and (any_gone(wanted) or None)),
        *(("insufficient_stock", item.lacks(units)) for item, units in wanted.items()),
    ):
        order.state, order.moment = "confirmed", shop.tick()
        for item, units in wanted.items():
            promise(shop, order, item, item.code, units)


def amend(shop: Shop) -> Action:
    order = some_order(shop, "held", "placed")
    if not order or not order.lines or any_gone(order.lines):
        return
    kept = [item for item in order.lines if shop.random.random() < 0.7]
    items = list(dict.fromkeys(kept + shop.some_items(1)))
    if any(it.left_untracked for it in order.lines.values()) or not all(
        item.tracked for item in items
    ):
        return
    basket = [(item, item.code, shop.random.randint(1, 3)) for item in items]
    sql = select(
        "amend_order", shop.catalog, order.id, as_lines(basket), None, shop.new_key())
    answer = yield sql
    changes = {item: -line.units for item, line in order.lines.items()}
    for item, _, units in basket:
        changes[item] = changes.get(item, 0) + units
    unshipping = shop.shipping == "reported" and any(
        -changes[item] > line.promised for item, line in order.lines.items())
    if not answer.succeeded(
        *order_causes(order),
        ("conflict", order.state == "confirmed" or unshipping),
        *((MISSING, missing(item, code)[1] and None) for item, code, _ in basket),
        *(("insufficient_stock", n > 0 and it.lacks(n)) for it, n in changes.items()),
    ):
        return
    order.moment = shop.tick()
    codes = {item: code for item, code, _ in basket}
    for item, change in changes.items():
        if change > 0:
            check(not item.gone, "sold what is gone", answer)
            promise(shop, order, item, codes[item], change)
        elif (line := order.lines[item]).promised:
            line.promised += change
        else:
            come_back(item, line, -change)
        if not order.lines[item].units:
            order.lines[item].ordered_as = None
    shop.repeatable.append(sql)


def ship(shop: Shop) -> Action:
    if not (order := some_order(shop, "placed", "confirmed")):
        return
    if shop.shipping != "reported" and shop.random.random() < 0.9:
        return
    location, basket, key = shop.some_location(), [], None
    if order.lines and shop.random.random() < 0.4:
        basket, key = some_line(shop, order), shop.new_key()
        if not basket[0][0].tracked:
            return
    lines = as_lines(basket) or None
    named = shop.at(location).get("location")
    sql = select("ship_order", shop.catalog, order.id, lines, named, key)
    answer = yield sql
    parcel = {item: units for item, _, units in basket} or {
        item: line.promised for item, line in order.lines.items()}
    excess = any(units > order.lines[item].promised for item, units in parcel.items())
    if not answer.succeeded(
        ("55000", shop.shipping != "reported"),
        *order_causes(order),
        ("conflict", order.state == "held" or excess),
        *(unknown_to(order, item, code) for item, code, _ in basket),
        (MISSING, any_gone(parcel) and None),
    ):
        return
    for item, units in parcel.items():
        if not units:
            continue
        line = order.lines[item]
        picked = leave(item, line, units, location)
        if shop.locations and picked and line.ordered_as and not item.gone:
            origin = {shop.locations[place]: n for place, n in picked.items()}
            check(line_of(answer, line.ordered_as)["from"] == origin, origin, answer)
    shop.repeatable += [sql] if key else []


def cancel(shop: Shop) -> Action:
    if not (order := some_order(shop, "held", "placed", "confirmed", None)):
        return
    function = shop.random.choice(["cancel_order", "cancel_order", "release_hold"])
    answer = yield select(function, shop.catalog, order.id)
    paid = function == "release_hold" and order.is_paid
    causes = order_causes(order, if_over=None)
    if answer.succeeded(*causes, ("conflict", paid or order.is_over and None)):
        give_all_back(order, "cancelled")


def give_back(shop: Shop) -> Action:
    order = some_order(shop, "held", "placed", "confirmed")
    if not order or not order.lines:
        return
    ((item, code, units),) = basket = some_line(shop, order)
    line, location = order.lines[item], shop.some_location()
    whole, was_shipped = shop.random.random() < 0.7, shop.random.random() < 0.3
    more = {"restock": whole} | ({"shipped": True} if was_shipped else {})
    lines = as_lines(basket, **more, **shop.at(location))
    sql = select("cancel_order", shop.catalog, order.id, lines, shop.new_key())
    answer = yield sql
    if not answer.succeeded(
        *order_causes(order),
        ("conflict", units > (line.shipped if was_shipped else line.units)),
        unknown_to(order, item, code),
    ):
        return
    unshipped = 0 if was_shipped else min(units, line.promised)
    line.promised -= unshipped
    if whole:
        come_back(item, line, units - unshipped, location)
    else:
        line.shipped -= units - unshipped
        item.pick(unshipped, location)
    if not any(it.units for it in order.lines.values()):
        give_all_back(order, "cancelled")
    shop.repeatable.append(sql)


def repeat(shop: Shop) -> Action:
    """A call that has a key comes again, and must move nothing."""
    if shop.repeatable:
        answer = yield shop.random.choice(shop.repeatable[-30:])
        if answer.succeeded(("cancelled|expired", None)):
            check(answer.rows[0]["replayed"], answer)
