"""Seeds for the import: the platforms' files, and the forms of the option "fields"."""

PLATFORM_FILES = [
    "Token,Item Name,Variation Name,SKU,Price,Online Sale Price,Archived,Option Name 1,"
    "Option Value 1,Current Quantity Pier,New Quantity Pier,Current Quantity Mill\n"
    "t1,Candle,Short,c1,6,5,N,,,2,,1\nt2,Candle,Tall,c2,9,,Y,Size,M,2,No,\n",
    "Product Handle,Product Status,Variant SKU,Variant Manage Inventory,"
    "Variant Allow Backorder,Variant Price EUR,Variant Price USD,Variant Option 1 Name,"
    "Variant Option 1 Value,Product Image 1 Url\n"
    "v,published,v1,TRUE,TRUE,,4,Size,S,v.jpg\nv,draft,v2,FALSE,FALSE,,4,Size,M,\n",
    "name,slug,optionGroups,optionValues,sku,price,stockOnHand,trackInventory\n"
    "Lamp,lamp,size|color,S|Red,l1,30,2,true\n,,,M|Red,l2,45,0,false\n",
    "ID;Active (0/1);Name *;Price tax included;Tax rules ID;Discount percent;"
    "Discount from;Discount to;Reference #;Quantity\n"
    "1;1;Comb;8,50;1;25;01/02/2020;14/02/2999;co;3\n",
    "Handle,Title,Option1 Name,Option1 Value,SKU,COO,Shop,Depot (North)\n"
    "p00,P,Color,Red,k0,,1,not stocked\n",
    "sku,location,on_hand,safety_stock,sale_price,sale_ends\n"
    "only,shop,4,1,0.5,2999-01-01\nonly,depot,2,,,\n",
    "Item no;Retail;Promo price;Stock Leeds;Stock York;State;Axes;Picks;Draft\n"
    "7;9,90;7,50;4;1;gone;Size/Color;S/Red;yes\n7;9,90;;0;2;active;Size/Color;M/Red;\n",
    '{"id": "gid://shopify/Product/1", "handle": "k", "status": "ACTIVE"}\n'
    '{"id": "gid://shopify/ProductVariant/2", "price": "7", "selectedOptions":'
    ' [{"name": "Size", "value": "S"}], "__parentId": "gid://shopify/Product/1"}\n'
    '{"location": {"name": "Loft"}, "quantities": [{"name": "available",'
    ' "quantity": 6}], "__parentId": "gid://shopify/ProductVariant/2"}\n',
]
PLATFORM_JSON = [
    {
        "_id": "r",
        "price": {"amount": 9},
        "salePrice": 7,
        "items": [
            {
                "sku": "r1",
                "specs": [{"group": "Color", "text": "Red"}],
                "stock": [{"site": "shop", "amount": 1}, {"site": "b", "amount": 6}],
            }
        ],
    },
    {"sku": "only", "name": "N", "on_hand": 2, "size": "S"},
]
MAPPED_OPTIONS = [
    {"learn": True, "untracked": True, "mode": "replace", "on_error": "skip"},
    {"learn": True, "backorders": 0, "mode": "merge", "on_error": "skip"},
    {
        "learn": True,
        "fields": {
            "_id": "Item no",
            "price": "Retail",
            "sale_price": "Promo price",
            "stock.leeds": "Stock Leeds",
            "stock.york": "Stock York",
            "status": {"from": "State", "values": {"gone": "off_shelf"}},
            "attrs": {"name": "Axes", "value": "Picks", "separator": "/"},
            "Draft": "Draft",
        },
    },
    {
        "learn": True,
        "fields": {
            "skus": "items",
            "price": ["price.amount", "items.0.price"],
            "stock": {"name": "stock[].site", "value": "stock[].amount"},
            "attrs": {"name": "specs[].group", "value": "specs[].text"},
            "hidden": None,
        },
    },
    {
        "learn": True,
        "untracked": True,
        "on_error": "skip",
        "fields": {
            "price": [{"from": name, "divide_by": 100} for name in ("price", "Retail")],
            "sale_price": {"from": "Promo price", "divide_by": 7},
            "reserved.york": "Stock Leeds",
        },
    },
]
