"""The database that is fuzzed, and the valid arguments that mutation starts from."""

import itertools
import json
from pathlib import Path

from files import MAPPED_OPTIONS, PLATFORM_FILES, PLATFORM_JSON
from mutation import dumps

RECORDINGS = Path(__file__).parent.parent / "mongodb"

JSON_TYPES = {"jsonb", "json", "sku_store.product", "sku_store.sku", "sku_store.attrs"}
INTEGERS = ["0", "-1", "1", "2", "3", "2048", "2049", "2147483647", "-2147483648"]
BOUNDARIES = {
    "smallint": INTEGERS[:7] + ["32767", "-32768"],
    "integer": INTEGERS,
    "bigint": INTEGERS + ["2147483648", str(2**63 - 1), str(-(2**63))],
    "numeric": INTEGERS + ["NaN", "Infinity", "-Infinity", "1e-5", "1e1000"],
    "boolean": ["true", "false"],
    "interval": ["0", "-1 day", "1 microsecond", "178000000 years", "-178000000 years"],
    "timestamp with time zone": ["-infinity", "infinity", "4713-01-01 BC", "tomorrow"],
    "regclass": ["plain", "lookalike", "pg_class", "products_pkey", "0", "4294967295"],
}

# How much more often than the others a function is called.
WEIGHTS = {
    "matches": 6,
    "explain_find": 2,
    "find": 15,
    "listing": 15,
    "update_skus": 10,
    "stock_levels": 2,
    "amend_order": 6,
    "ship_order": 4,
    "revive_order": 2,
    "adjust_stock": 4,
    "merge_value": 3,
    "order_values": 2,
    "define_label": 2,
    "count_products": 8,
    "facets": 8,
    "price_range": 3,
    "sku_options": 3,
    "put_product": 8,
    "update_one": 15,
    "update_many": 4,
    "place_order": 6,
    "cancel_order": 6,
    "import": 25,
    "import_bytes": 15,
    "create_catalog": 0.2,
    "alter_catalog": 0.2,
    "drop_catalog": 0.1,
}

SETUP = """
    CREATE EXTENSION sku_store;
    SELECT sku_store.define_attr('color', '{black,white,red}', 'Colour', '{颜色}'),
           sku_store.define_attr('size', '{s,m,l}'),
           sku_store.define_value('color', 'navy', 'Navy', '{marine}'),
           sku_store.define_attr('length', '{95cm,150cm,1.6m}'),
           sku_store.create_catalog('products', 2048, '{category,brand,tags,a,b.a}'),
           sku_store.create_catalog('located');
    SELECT sku_store.configure_catalog('products', '{"ledger": true,
        "shipping": "at_sale",
        "sort_fields": ["a", "brand"], "text_fields": ["brand", "tags", "b.a"]}');
    SELECT sku_store.configure_catalog('located', '{"ledger": true,
        "shipping": "reported", "locations": ["shop", "depot"]}');
    CREATE TABLE plain (doc jsonb);
    CREATE TABLE lookalike (id int, doc text, version text, search_keys text);
    SET jit = off;
    SET enable_seqscan = off;
    SET client_min_messages = error"""

CATALOGS = ["products", "located"]

# Each product of LINES has an order of its name: overdue, held or paid, in turn.
HOLDS = ["1 microsecond", "1 hour", None]

# Search keys from anywhere can be indexed.  The long brand makes summaries.
KEYS_TABLE = """
    CREATE TABLE keys AS
        SELECT sku_store.make_search_keys(
            doc || extra, '{brand,tags,$sort:a,$text:tags}') AS keys
        FROM products,
             (VALUES ('{}'), (jsonb_build_object('brand', repeat('x', 300)))) v (extra);
    CREATE INDEX ON keys USING gin (keys);
    CREATE INDEX ON keys USING gist (keys);
    CREATE INDEX ON keys USING gin (keys sku_store.words_ops);
    CREATE INDEX ON keys (sku_store.stored_sort_key(keys, 'a', true));
    CREATE TABLE key_filters AS
        SELECT sku_store.make_key_filter(filter::jsonb, '{brand,tags}') AS filter
        FROM (VALUES ('{"skus.attrs.color": "red", "skus.price": {"$gt": 5}}'),
                     ('{"skus.status": {"$ne": "in_stock"}, "tags": "new"}'),
                     ('{"skus.sku_id": "k1"}')) AS v (filter)"""
KEY_FILTER = "SELECT sku_store.make_key_filter(%s, '{brand,tags}')::text"

# Those of our tables' rows, and arrays, are read by PostgreSQL's own code.
OWN_TYPES = """
    SELECT format_type(t.oid, NULL)
    FROM pg_type t LEFT JOIN pg_class c ON c.oid = typrelid
    WHERE typnamespace = 'sku_store'::regnamespace
      AND (typtype IN ('b', 'd') AND typelem = 0 OR relkind = 'c')"""

# What is done with a value that its type's input function has accepted.
USES = {
    "sku_store.product": [
        "INSERT INTO products (doc) VALUES (%s)"
        " ON CONFLICT (id) DO UPDATE SET doc = excluded.doc"
    ],
    "sku_store.search_keys": [
        "INSERT INTO keys SELECT %s FROM generate_series(1, 3)",
        "SELECT keys OPERATOR(sku_store.@@) filter, keys OPERATOR(sku_store.<->) filter"
        " FROM CAST(%s AS sku_store.search_keys) AS keys, key_filters",
    ],
    "sku_store.key_filter": [
        "SELECT count(*) FROM keys WHERE keys OPERATOR(sku_store.@@) %s",
        "SELECT count(*) FROM keys WHERE keys OPERATOR(sku_store.&&) %s",
        "SELECT 1 FROM keys ORDER BY keys OPERATOR(sku_store.<->) %s LIMIT 5",
    ],
}

CSV_FILES = PLATFORM_FILES + [
    "Handle,Title,Vendor,Tags,Published,Option1 Name,Option1 Value,Variant SKU,"
    "Variant Grams,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,"
    "Image Src\n"
    'tee,"Tee, ""plain""",Acme,"new, sale",true,Color,Black,t1,90,shopify,3,9.9,a.png\n'
    "tee,,,,,,White,,90,shopify,-1,10,\n"
    "tee,,,,,,,,,,,,b.png\n",
    "ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Sale price,Categories,"
    "Parent,Attribute 1 name,Attribute 1 value(s)\r\n"
    '1,variable,cap,Cap,1,1,,,,Hats > Caps,,Size,"S, M"\r\n'
    "2,variation,cap-s,Cap - S,1,1,4,12,10,,cap,Size,S\r\n"
    "3,variation,,Cap - M,1,0,,12,,,id:1,Size,M\r\n"
    "4,simple,mug,Mug,0,1,2,5,,Home,,,\r\n",
    "_id;sku_id;attrs.color;price;stock\nq;q1;Red;1.234,50;2\nq;q2;Black;3,5;\n",
    "sku,attribute_set_code,product_type,name,product_online,price,special_price,qty,"
    "is_in_stock,additional_attributes,configurable_variations\n"
    'm-s,Top,simple,M S,1,20,15,3,1,"color=Red,size=S",\n'
    "m-m,Top,simple,M M,2,20,,0,0,size=M,\n"
    'm,Top,configurable,M,1,,,,1,"a=""x,y""","sku=m-s,size=S|sku=m-m,size=M"\n',
    "id\titem_group_id\ttitle\tprice\tsale_price\tsale_price_effective_date\t"
    "availability\tsize\tmaterial\n"
    "f1\tf\tF\t20.00 EUR\t15 EUR\t2020-01-01T00:00Z/2099-01-01T10:30+01\tin stock"
    "\tS\twool\nf2\tf\tF\t20.00 EUR\t\t\tout_of_stock\tS\tsilk\n",
    "Handle,Option1 Name,Option1 Value,SKU,Location,Committed,Available,On hand\n"
    "p00,Color,Red,k0,Shop,1,2,3\np00,Color,Red,k0,Depot,0,not stocked,4\n",
    "product_id,sku,stock,price,active\np01,k0,4,,yes\np02,k0,,9.5,no\n",
    "sku,stock\nonly,4\nk0,1\n",
]
FOREIGN_JSON = [
    {
        "data": [
            {
                "id": "n",
                "price": {"amount": 25},
                "colors": [{"name": "Red", "sizes": [{"size": "S", "qty": 2}]}],
            }
        ]
    },
    {
        "_id": {"$oid": "65a0c0ffee65a0c0ffee65a0"},
        "added": {"$date": {"$numberLong": "1700000000000"}},
        "skus": [
            {
                "sku_id": 7,
                "attrs": [{"k": "Color", "v": "Red"}],
                "price": {"$numberDecimal": "9.90"},
                "stock": {"$numberInt": "3"},
            }
        ],
    },
    {
        "products": [
            {
                "id": 1,
                "handle": "tee",
                "tags": "new, sale",
                "options": [{"name": "Size", "position": 1}],
                "images": [{"src": "a.png"}],
                "variants": [{"id": 2, "option1": "M", "price": "9", "sku": None}],
            }
        ]
    },
]
IMPORT_OPTIONS = MAPPED_OPTIONS + [
    {},
    {"learn": True},
    {"learn": True, "on_error": "skip", "stock": "replace"},
    {"on_error": "skip", "dry_run": True, "fields": {"skus": "variants"}},
    {"format": "csv", "encoding": "GB18030"},
    {"mode": "merge", "learn": True, "on_error": "skip", "stock": "on_hand"},
    {"mode": "merge", "dry_run": True, "stock": "replace", "counted_at": "now"},
    {"learn": True, "fields": {"price": "price.amount", "attrs": ["material"]}},
]
CATALOG_OPTIONS = [
    {"ledger": False, "notify": True, "max_skus": 2000},
    {"shipping": "reported", "locations": ["shop", "mill", "depot"]},
    {"shipping": "at_sale", "listing_fields": ["a", "skus.price"]},
    {"sort_fields": ["b.a"], "text_fields": ["a"], "filter_fields": ["tags"]},
]
# What the recorded answers of MongoDB cannot have.
OWN_FILTERS = [
    {"skus.attrs.length": {"$gt": 100}},
    {"skus": {"$elemMatch": {"attrs.size": {"$gte": 1, "$lt": 9}}}},
    {"in_stock": False, "price": {"$lt": {"$numberDouble": "Infinity"}}},
    {"_id": {"$gt": 7}, "a": {"$lte": {"$date": "2025-01-01T08:00:00.5+08:00"}}},
    {"a": {"$in": [{"$date": "2025-01-01T00:00:00Z"}, {"$oid": "65a0c0ffee" * 2}]}},
]
TYPED = [None, "new sa", "acme", "滑雪手套 É", "a&b:* \\'"]
TYPED += ["acmes navy", "only-7.5 men's", "slaes", "nvayy unheard of"]
SORTS = [{"skus.price": 1}, {"skus.price": -1}, {"_id": -1}, {"a": 1}, {"brand": -1}]
FACET_FIELDS = [None, "{skus.attrs.color,skus.status}", "{brand,a,skus.price}"]
ONLY_SKU = {"sku_id": "only", "attrs": {"color": "navy"}, "price": 1, "stock": 1}
LINES = [{"product_id": f"p0{n}", "sku_id": "k0", "quantity": 1} for n in range(10)]
LINE_EXTRAS = [{}, {"expected_price": 10}, {"restock": False}, {"shipped": True}]
ROW_EDITS = [{"stock": 3, "price": 2.5}, {"set": {"attrs": {"size": "L"}, "a": [1]}}]
ROW_EDITS += [{"safety_stock": 1}, {"backorder_limit": 5}, {"status": "off_shelf"}]
ROW_EDITS += [{"set": {"sale_window": {"price": 1, "until": "2999-01-01T00:00:00Z"}}}]


def recorded(name):
    with open(RECORDINGS / f"{name}.jsonl", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return (crc ^ 0xFFFFFFFF).to_bytes(4, "big")


def forged(mutator, sort, cursor):
    """A damaged cursor with the right checksum, to reach the code behind that."""
    ((path, direction),) = sort.items()
    order = f"{'+' if direction > 0 else '-'}{path}\0".encode()
    body = mutator.pick([mutator.flip, mutator.bytes])(bytes.fromhex(cursor)[4:])
    return (crc32c(order + body) + body).hex()


class Corpus:
    def __init__(self, connection):
        self.connection = connection
        self.products = recorded("products")
        self.filters = [row[0] for row in recorded("filters")] + 20 * OWN_FILTERS
        self.filters += [{"brand": row[0]} for row in recorded("patterns")[:200]]
        self.updates = [row[1:4] for row in recorded("updates")]
        self.donors = self.products + self.filters[:200] + self.updates[:200]
        self.load()

        skus = [sku for product in self.products for sku in product["skus"]]
        self.cursors = [
            (sort, cursor)
            for sort in SORTS
            for cursor in self.column(
                "SELECT cursor FROM sku_store.find('products', '{}', %s)", dumps(sort)
            )
        ]
        self.files = CSV_FILES + FOREIGN_JSON + PLATFORM_JSON
        self.files += [self.products[:2], FOREIGN_JSON[1:2]]
        for format_ in "jsonl", "csv":
            lines = self.column("SELECT sku_store.export('products', %s)", format_)
            self.files.append("\n".join(lines[:6]))
        self.of_type = {
            "sku_store.product": self.products,
            "sku_store.sku": skus,
            "sku_store.attrs": [sku["attrs"] for sku in skus],
            "sku_store.search_keys": self.column("SELECT keys::text FROM keys"),
            "sku_store.key_filter": [
                json.loads(text)
                for filter_, answer in recorded("filters")
                if answer and "skus" in filter_
                for text in self.column(KEY_FILTER, dumps(filter_))
            ],
        }
        for type_ in self.column(OWN_TYPES):
            self.of_type.setdefault(type_, ["(ok,1,in_stock,9.90,1,f)"])

    def column(self, query, *arguments):
        return [row[0] for row in self.connection.execute(query, arguments or None)]

    def load(self):
        self.connection.execute(SETUP)
        for catalog in CATALOGS:
            self.fill(catalog)
        self.connection.execute(KEYS_TABLE)

    def fill(self, catalog):
        self.connection.execute(
            f"INSERT INTO {catalog} (doc) SELECT jsonb_array_elements(%s)",
            [dumps(self.products)],
        )
        self.connection.execute(
            "SELECT sku_store.put_product(%s, %s)",
            [catalog, dumps({"_id": "coded", "skus": [ONLY_SKU]})],
        )
        for line, hold in zip(LINES, itertools.cycle(HOLDS)):
            query = "SELECT sku_store.place_order(%s, %s, %s, %s)"
            self.column(query, catalog, line["product_id"], dumps([line]), hold)

    def request(self, pick):
        return {
            "filter": pick([{}, pick(self.filters)]),
            "text": pick(TYPED),
            "sort": pick([pick(SORTS), [{"in_stock": -1}, pick(SORTS)], SORTS[1:]]),
            "page_size": 5,
            "skip": pick([0, 7]),
            "after": pick([None, None, None, pick(self.cursors)[1]]),
            "fields": pick([None, ["a.0", "skus.price", "b.a"]]),
            "facets": pick([None, ["skus.attrs.color", "brand", "skus.status"]]),
            "price_buckets": pick([None, [0, 10, 50.5]]),
            "locale": pick([None, "zh-TW"]),
            "total": pick([True, False]),
        }

    def by_name(self, mutator, routine):
        """Arguments that fit each other, by their parameters' names."""
        pick = mutator.pick
        filter_, update, array_filters = pick(self.updates)
        sort, cursor = pick(self.cursors)
        line = pick(LINES)
        product = pick(self.products)
        catalog = "located" if routine == "ship_order" else pick(CATALOGS)
        place = {"location": pick(["shop", "depot"])} if catalog == "located" else {}
        sku = {"product_id": line["product_id"], "sku_id": "k0"} | place
        lines = {
            "adjust_stock": [sku | {"change": pick([2, -1])}],
            "cancel_order": pick([None, [line | place | pick(LINE_EXTRAS)]]),
            "ship_order": pick([None, [line]]),
        }.get(routine, pick([[line], [line, pick(LINES) | pick(LINE_EXTRAS)]]))
        return {
            "catalog": catalog,
            "location": pick([None, place.get("location")]),
            "doc": product,
            "filter": filter_ if routine.startswith("update") else pick(self.filters),
            "update": update,
            "array_filters": array_filters,
            "sort": sort,
            "after": pick([None, cursor, cursor, forged(mutator, sort, cursor)]),
            "fields": pick(FACET_FIELDS),
            "attrs": product["skus"][0]["attrs"],
            "selected": product["skus"][0]["attrs"],
            "if_revision": pick([None, None, ""]),
            "product_id": line["product_id"],
            "sku_id": line["sku_id"],
            "order_id": pick([line["product_id"], line["product_id"], "o1", "o2"]),
            "request_id": pick([None, "r1", "r2"]),
            "lines": lines,
            "expected": pick([None, "1"]),
            "rows": [
                sku | {"on_hand": pick([0, 4])},
                {"sku_id": pick(["only", "k1"])} | pick(ROW_EDITS),
            ],
            "counted_at": pick([None, "now", "yesterday"]),
            "request": self.request(pick),
            "hold": pick([None, "1 hour"]),
            "kind": pick(["orders", "ledger"]),
            "into_code": pick(["white", "navy"]),
            "codes": pick([None, "{red,black}"]),
            "alias": "marine",
            "locale": pick([None, "zh"]),
            "data": pick(self.files),
            "options": pick(IMPORT_OPTIONS if "import" in routine else CATALOG_OPTIONS),
            "format": pick(["jsonl", "csv"]),
            "descending": "true",
            "path": pick(["a", "a.0", "b.a"]),
            "sku": product["skus"][0],
            "max_skus": "100",
            "page_size": pick(["1", "5", "100"]),
            "partitions": None,
            "before": pick([None, "black"]),
            "aliases": pick(["{}", "{Marine}"]),
            "attr": pick(["color", "color", "size", "length"]),
            "code": pick(["red", "navy"]),
        }

    def by_type(self, mutator, type_):
        if type_ in self.of_type:
            return mutator.pick(self.of_type[type_])
        if type_ in JSON_TYPES:
            return mutator.pick(self.donors)
        return {
            "regclass": "products",
            "text": mutator.pick(["color", "other", "p00"]),
            "text[]": "{category,b.a}",
            "bytea": b"1",
            "timestamp with time zone": "now",
            "tsquery": "'new' & 'sa':*",
            "cstring": mutator.pick(self.of_type["sku_store.search_keys"]),
        }.get(type_, "1")

    def arguments(self, mutator, routine, names, types):
        known = self.by_name(mutator, routine)
        values = []
        for name, type_ in zip(names, types):
            value = known[name] if name in known else self.by_type(mutator, type_)
            if type_ == "bytea" and not isinstance(value, bytes):
                text = value if isinstance(value, str) else dumps(value)
                value = text.encode(mutator.pick(["utf-8", "utf-8-sig", "utf-16"]))
            values.append(value)
        return values
