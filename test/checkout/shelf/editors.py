"""The calls of editors: renames, saves of stale copies, deletes and stated stocks."""

from copy import deepcopy

from buyers import Cause
from journal import Action, literal, select
from model import PRODUCTS, SIZES, Item, Json, Shop

MOST_COPIES = 6


def claim_product(shop: Shop, stored: bool = True) -> str | None:
    products = [
        product for product in PRODUCTS
        if product not in shop.edited and any(shop.items_of(product)) == stored
    ]
    if not products:
        return None
    shop.edited.add(product := shop.random.choice(products))
    return product


def claim_item(shop: Shop) -> Item | None:
    product = claim_product(shop)
    return shop.random.choice(list(shop.items_of(product))) if product else None


def latest_copy(shop: Shop, item: Item) -> tuple[Json, int]:
    """The product as this round began, and the item's place in its SKUs."""
    doc = deepcopy(shop.copies[item.product][-1])
    return doc, [sku["sku_id"] for sku in doc["skus"]].index(item.code)


def new_sku(product: str, size: str, stock: int | None) -> Json:
    status = "out_of_stock" if stock == 0 else "in_stock"
    return {"sku_id": f"{product}-{size}", "attrs": {"size": size},
            "price": 10, "stock": stock, "status": status}


def add_item(shop: Shop, product: str, sku: Json) -> None:
    item = Item(product, sku["attrs"]["size"], sku["sku_id"])
    shop.items[product, item.size] = item
    item.counted = [shop.tick()] * len(item.counted)
    if sku["stock"] is not None:
        item.restate(sku["stock"], shop.moment)
    shop.copies.pop(product, None)


def drop_item(shop: Shop, item: Item) -> None:
    shop.items.pop((item.product, item.size)).gone = True
    shop.copies.pop(item.product, None)


def promised(item: Item) -> Cause:
    return "23503", item.is_promised()


def overwrite(shop: Shop, doc: Json) -> str:
    """What an ORM sends."""
    return (f"UPDATE {shop.catalog} SET doc = {literal(doc)} "
            f"WHERE id = '{doc['_id']}' RETURNING id")


def insert(shop: Shop, docs: str) -> str:
    return (f"INSERT INTO {shop.catalog} (id, doc) SELECT doc ->> '_id', doc "
            f"FROM (SELECT {docs}::jsonb) AS given (doc) RETURNING id")


def update(shop: Shop, product: str, change: Json) -> str:
    return select("update_one", shop.catalog, {"_id": product}, change)


def save(shop: Shop, doc: Json) -> str:
    """Each of these ways keeps a stored SKU's stock."""
    options = {"mode": "replace"}
    if shop.random.random() < 0.5:
        return select("put_product", shop.catalog, doc)
    if shop.random.random() < 0.5:
        return select("import", shop.catalog, [doc], options)
    rows = "".join(
        f"\n{doc['_id']},{sku['sku_id']},{sku['attrs']['size']},10,"
        + (",in_stock" if sku["stock"] is None else f"{sku['stock']},")
        for sku in doc["skus"]
    )
    header = "product_id,sku_id,size,price,stock,status"
    return select("import", shop.catalog, header + rows, options)


def create(shop: Shop) -> Action:
    """A later product gets the id and the first codes of the earlier one."""
    if not (product := claim_product(shop, stored=False)):
        return
    stocks = shop.random.choices([None, 0, 4, 8, 8], k=len(SIZES))
    skus = [new_sku(product, size, stock) for size, stock in zip(SIZES, stocks)]
    doc = {"_id": product, "skus": skus}
    answer = yield shop.random.choice([insert(shop, literal(doc)), save(shop, doc)])
    answer.succeeded()
    for sku in skus:
        add_item(shop, product, sku)


def delete(shop: Shop) -> Action:
    if product := claim_product(shop):
        answer = yield f"DELETE FROM {shop.catalog} WHERE id = '{product}' RETURNING id"
        items = list(shop.items_of(product))
        if answer.succeeded(*map(promised, items)):
            for item in items:
                drop_item(shop, item)


def add_or_remove_sku(shop: Shop) -> Action:
    if not (item := claim_item(shop)):
        return
    product, (doc, place) = item.product, latest_copy(shop, item)
    if absent := [size for size in SIZES if (product, size) not in shop.items]:
        doc["skus"].append(sku := new_sku(product, absent[0], 5))
        push = update(shop, product, {"$push": {"skus": sku}})
        answer = yield shop.random.choice([push, save(shop, doc)])
        answer.succeeded()
        add_item(shop, product, sku)
        return
    del doc["skus"][place]
    answer = yield shop.random.choice([
        update(shop, product, {"$pull": {"skus": {"sku_id": item.code}}}),
        f"UPDATE {shop.catalog} SET doc = doc #- '{{skus,{place}}}' "
        f"WHERE id = '{product}' RETURNING id",
        save(shop, doc),
    ])
    if answer.succeeded(promised(item)):
        drop_item(shop, item)


def rename(shop: Shop) -> Action:
    if not (item := claim_item(shop)):
        return
    doc, place = latest_copy(shop, item)
    code = doc["skus"][place]["sku_id"] = f"{item.product}-{item.size}-{shop.new_key()}"
    answer = yield shop.random.choice([
        update(shop, item.product, {"$set": {f"skus.{place}.sku_id": code}}),
        f"UPDATE {shop.catalog} SET doc = jsonb_set(doc, '{{skus,{place},sku_id}}', "
        f"'\"{code}\"') WHERE id = '{item.product}' RETURNING id",
        save(shop, doc),
    ])
    answer.succeeded()
    item.code = code


def delete_and_insert(shop: Shop) -> Action:
    """A sync job's way to save.  It may fail as a stale copy, but brings no units."""
    if not (product := claim_product(shop)):
        return
    doc = shop.random.choice(shop.copies[product])
    answer = yield (
        f"DELETE FROM {shop.catalog} WHERE id = '{product}';\n"
        + insert(shop, literal(doc))
    )
    if answer.succeeded(("55000", None), ("23503", None)):
        for sku in doc["skus"]:
            item = shop.items[product, sku["attrs"]["size"]]
            item.code, item.reloaded = sku["sku_id"], shop.tick()


def save_old_copy(shop: Shop) -> Action:
    """It brings back the codes of its day, and no units."""
    if not (product := claim_product(shop)):
        return
    copy = shop.random.choice(shop.copies[product])
    doc: Json = copy | {"name": shop.new_key()}
    whole = update(shop, product, {"$set": {"skus": doc["skus"]}})
    careful = save(shop, doc)
    sql = shop.random.choice([overwrite(shop, doc), whole, careful])
    answer = yield sql
    pairs = [(shop.items[product, sku["attrs"]["size"]], sku) for sku in doc["skus"]]
    differs = any(
        sku["stock"] != (max(item.free(overdue), 0) if item.tracked else None)
        for item, sku in pairs for overdue in (False, True)
    )
    if answer.succeeded(*[] if sql == careful else [("55000", differs and None)]):
        for item, sku in pairs:
            item.code = sku["sku_id"]


def restate(shop: Shop) -> Action:
    """States the sellable units, provided that they are still as they were read."""
    if not (item := claim_item(shop)):
        return
    doc, place = latest_copy(shop, item)
    if not (old := doc["skus"][place]["stock"]):
        return
    new = doc["skus"][place]["stock"] = max(1, old + shop.random.choice([-2, -1, 3]))
    if new == old:
        return
    path = f"'{{skus,{place},stock}}'"
    guard = f"WHERE id = '{item.product}' AND doc #> {path} = '{old}' RETURNING id"
    as_read = {"_id": item.product, f"skus.{place}.stock": old}
    change = {"$set": {f"skus.{place}.stock": new}}
    from_copy = f"UPDATE {shop.catalog} SET doc = {literal(doc)} {guard}"
    sql = shop.random.choice([
        select("set_stock", shop.catalog, item.product, item.code, new, old),
        select("update_one", shop.catalog, as_read, change) + " WHERE doc NOTNULL",
        f"UPDATE {shop.catalog} SET doc = jsonb_set(doc, {path}, '{new}') {guard}",
        from_copy,
    ])
    answer = yield sql
    moved = not item.tracked or not item.free() <= old <= item.free(overdue=False)
    if answer.succeeded(
        ("conflict|no row", moved or item.free() != item.free(overdue=False) and None),
        ("55000", old - new > sum(item.shelves)),
        ("55000", sql == from_copy and None),
    ):
        item.restate(new - old, shop.tick())


def reload(shop: Shop) -> Action:
    """Deletes a product and puts it back as it was, while orders wait for it."""
    if not (product := claim_product(shop)):
        return
    answer = yield (
        f"WITH old AS (DELETE FROM {shop.catalog} WHERE id = '{product}' RETURNING doc)"
        " SELECT set_config('shelf.doc', doc::text, true) FROM old;\n"
        + insert(shop, "current_setting('shelf.doc')")
    )
    answer.succeeded()
    for item in shop.items_of(product):
        item.reloaded = shop.tick()
