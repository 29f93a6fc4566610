/*
 * platforms.c
 *		The formats that an import knows, and the columns of each.
 *
 * A platform whose file has a row for each SKU needs only its table and a row of
 * "formats".
 */
#include "postgres.h"

#include "import/mapping/format.h"

static const Spec shopify[] = {
	{ROLE_ID, "handle|urlhandle"},
	{ROLE_CODE, "variantsku|sku"},
	{ROLE_PRICE, "variantprice|price"},
	{ROLE_STOCK, "variantinventoryqty|inventoryquantity|stock|quantity|qty"},
	{ROLE_TRACKED, "variantinventorytracker|inventorytracker", FILLED_IS_YES},
	{ROLE_BACKORDER, "variantinventorypolicy|continuesellingwhenoutofstock",
	 .yes = "continue", .no = "deny"},
	{ROLE_STATUS, "status", .yes = "unlisted"},
	{ROLE_PUBLISHED, "published|publishedononlinestore"},
	{ROLE_ATTR, "option#value", .named_by = "option#name"},
	{ROLE_FIELD, "title", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "bodyhtml|description", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "vendor", OF_PRODUCT, "brand", AS_TEXT},
	{ROLE_FIELD, "type|customproducttype", OF_PRODUCT, "category", AS_TEXT},
	{ROLE_FIELD, "productcategory|standardizedproducttype", OF_PRODUCT,
	 "product_category", AS_TEXT},
	{ROLE_FIELD, "tags", OF_PRODUCT, "tags", AS_LIST},
	{ROLE_FIELD, "imagesrc|productimageurl", OF_PRODUCT, "images", AS_ELEMENT},
	{ROLE_IMAGE_ALT, "imagealttext"},
	{ROLE_IGNORED, "imageposition"},
	{ROLE_FIELD, "variantbarcode|barcode|variantbarcodes|barcodes", 0, "barcode",
	 AS_CODE},
	{ROLE_FIELD, "variantimage|variantimageurl", 0, "image", AS_CODE},
	{ROLE_FIELD, "varianttaxcode|taxcode", 0, "tax_code", AS_CODE},
	{ROLE_FIELD, "variantcompareatprice|compareatprice", 0, "compare_at_price",
	 AS_MONEY},
	{ROLE_FIELD, "costperitem", 0, "cost", AS_MONEY},
	{ROLE_FIELD, "variantgrams|weightvaluegrams", 0, "weight", AS_GRAMS},
	{ROLE_FIELD, "variantweightunit|weightunitfordisplay", 0, "display_weight_unit"},
	{ROLE_FIELD, "variantinventorypolicy|continuesellingwhenoutofstock", 0,
	 "inventory_policy"},
	{ROLE_FIELD, "variantfulfillmentservice|fulfillmentservice", 0,
	 "fulfillment_service"},
	{ROLE_FIELD, "variantrequiresshipping|requiresshipping", 0, "requires_shipping"},
	{ROLE_FIELD, "varianttaxable|chargetax", 0, "taxable"},
	{0}};

/* Shopify's inventory CSV, with a row for each variant and location */
static const Spec shopify_states[] = {
	{ROLE_ID, "handle"},
	{ROLE_CODE, "sku"},
	{ROLE_ATTR, "option#value", .named_by = "option#name"},
	{ROLE_LOCATION, "location"},
	{ROLE_STOCK, "onhandnew|onhandcurrent|onhand", ON_HAND | FALLBACK,
	 .yes = "not stocked"},
	{ROLE_STOCK, "available", FALLBACK, .yes = "not stocked"},
	{ROLE_RESERVED, "committed|unavailable", .yes = "not stocked"},
	{0}};

/* The same, with a column for each location */
static const Spec shopify_locations[] = {
	{ROLE_ID, "handle"},
	{ROLE_CODE, "sku"},
	{ROLE_ATTR, "option#value", .named_by = "option#name"},
	{ROLE_IGNORED, "title|hscode|coo|variant*"},
	{ROLE_STOCK, "*", .yes = "not stocked"},
	{0}};

/* products.json, and the same from GraphQL, as shopify_json.c hands them over */
static const Spec shopify_json[] = {
	{ROLE_ID, "handle", IN_PRODUCT},
	{ROLE_CODE, "sku", IN_VARIANT},
	{ROLE_STOCK, "inventoryquantity", IN_VARIANT},
	{ROLE_STOCK, "inventorylevelsavailable", IN_VARIANT,
	 .named_by = "inventorylevelslocationname"},
	{ROLE_TRACKED, "inventorymanagement", IN_VARIANT | FILLED_IS_YES},
	{ROLE_TRACKED, "inventoryitemtracked", IN_VARIANT},
	{ROLE_BACKORDER, "inventorypolicy", IN_VARIANT, .yes = "continue", .no = "deny"},
	{ROLE_STATUS, "status", .yes = "unlisted"},
	{ROLE_PUBLISHED, "publishedat", IN_PRODUCT | FILLED_IS_YES},
	{ROLE_AVAILABLE, "available|availableforsale", IN_VARIANT},
	{ROLE_FIELD, "id", 0, "shopify_id"},
	{ROLE_FIELD, "title", IN_PRODUCT, "name"},
	{ROLE_FIELD, "bodyhtml|descriptionhtml", IN_PRODUCT, "description"},
	{ROLE_FIELD, "vendor", IN_PRODUCT, "brand"},
	{ROLE_FIELD, "producttype", IN_PRODUCT, "category"},
	{ROLE_FIELD, "tags", IN_PRODUCT, "tags", AS_LIST},
	{ROLE_FIELD, "barcode", IN_VARIANT, "barcode"},
	{ROLE_FIELD, "compareatprice", IN_VARIANT, "compare_at_price", AS_MONEY},
	{ROLE_FIELD, "grams", IN_VARIANT, "weight", AS_GRAMS},
	{ROLE_IGNORED,
	 "inventorymanagement|oldinventoryquantity|available|availableforsale|productid|"
	 "title|position",
	 IN_VARIANT},
	{0}};

/*
 * A WooCommerce shop exports its headers in its own language, though the cells stay
 * English: here also Chinese, French, German, Portuguese, Russian, Spanish and Turkish.
 */
#define WOOCOMMERCE_TYPE "type|类型|typ|tipo|тип|tür"
#define WOOCOMMERCE_ID "id|kimlik"
#define WOOCOMMERCE_CODE "sku|ugs|artikelnummer|артикул|stokkodusku"
#define WOOCOMMERCE_PRICE                                                              \
	"regularprice|常规售价|tarifrégulier|regulärerpreis|preço|preçonormal|"    \
	"базоваяцена|precionormal|normalfiyat"

static const Spec woocommerce[] = {
	{ROLE_ID, WOOCOMMERCE_ID},
	{ROLE_TYPE, WOOCOMMERCE_TYPE},
	{ROLE_CODE, WOOCOMMERCE_CODE},
	{ROLE_PARENT,
	 "parent|父级|übergeordnetesprodukt|ascendente|родительский|superior|ebeveyn"},
	{ROLE_PRICE, WOOCOMMERCE_PRICE},
	{ROLE_SALE_PRICE,
	 "saleprice|促销价格|tarifpromo|angebotspreis|preçopromocional|"
	 "акционнаяцена|ценараспродажи|preciorebajado|indirimlisatışfiyatı",
	 LITERAL},
	{ROLE_SALE_START, "datesalepricestarts|促销开始日期|datededébutdepromo|"
					  "datumandemangebotspreisbeginnt|datadepreçopromocionalcomeçaem|"
					  "датаначаладействияскидки|датаначаладействияпродажнойцены|"
					  "díaenqueempiezaelpreciorebajado|indirimlifiyatınbaşladığıtarih"},
	{ROLE_SALE_END, "datesalepriceends|促销截止日期|datedefindepromo|"
					"datumandemangebotspreisendet|datadepreçopromocionalterminaem|"
					"датаокончаниядействияскидки|датаокончаниядействияпродажнойцены|"
					"díaenqueterminaelpreciorebajado|indirimlifiyatınbittiğitarih"},
	{ROLE_STOCK, "stock|库存|bestand|lager|estoque|запасы|inventario|stok"},
	{ROLE_AVAILABLE,
	 "instock|有货|enstock|vorrätig|emestoque|вналичии|eninventario|existencias|stokta"},
	{ROLE_BACKORDER,
	 "backordersallowed|允许缺货下单|autoriserlescommandesdeproduitsenrupture|"
	 "lieferrückständeerlaubt|sãopermitidasencomendas|permitirreservasdeproductosagotados|"
	 "возможенлипредзаказ|yoksatmayaizin",
	 KEPT, .yes = "notify"},
	{ROLE_PUBLISHED,
	 "published|已发布|publié|veröffentlicht|publicado|опубликован|yayımlanmış",
	 .no = "-1|-1.0|2|2.0"},
	{ROLE_PUBLISHED,
	 "visibilityincatalog|visibilityincatalogue|在列表页可见|visibilitédanslecatalogue|"
	 "sichtbarkeitimkatalog|visibilidadenocatálogo|видимостьвкаталоге|"
	 "visibilidadenelcatálogo|katalogdagörünürlük",
	 KEPT, .yes = "catalog|search"},
	{ROLE_ATTR,
	 "attribute#values|attribute#value|属性#值|valeursdelattribut#|attribut#werte|"
	 "valoresdoatributo#|значенияатрибутов#|значениеяаттрибутаов#|"
	 "valoresdelatributo#|nitelik#değerleri",
	 .named_by =
		 "attribute#name|属性#名称|nomdelattribut#|attribut#name|nomedoatributo#|"
		 "названиеатрибута#|имяатрибута#|nombredelatributo#|nitelik#ismi"},
	{ROLE_FIELD, "name|名称|nom|nome|имя|nombre|isim", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD,
	 "description|描述|beschreibung|descrição|описание|descripción|açıklama",
	 OF_PRODUCT, "description", AS_ESCAPED_TEXT},
	{ROLE_FIELD,
	 "shortdescription|简短描述|descriptioncourte|kurzbeschreibung|descriçãocurta|"
	 "краткоеописание|короткоеописание|descripcióncorta|kısaaçıklama",
	 OF_PRODUCT, "short_description", AS_ESCAPED_TEXT},
	{ROLE_FIELD, "brands|brand|品牌|marques|marken|marcas|бренды|markalar", OF_PRODUCT,
	 "brand", AS_ONE_OR_LIST},
	{ROLE_FIELD,
	 "categories|分类|catégories|kategorien|categorias|категории|categorías|kategoriler",
	 OF_PRODUCT, "category", AS_ONE_OR_LIST},
	{ROLE_FIELD, "tags|标签|étiquettes|schlagwörter|метки|etiquetas|etiketler",
	 OF_PRODUCT, "tags", AS_LIST},
	{ROLE_FIELD, "images|图片|bilder|imagens|изображения|imágenes|görseller",
	 OF_PRODUCT, "images", AS_LIST},
	{ROLE_FIELD,
	 "gtinupceanorisbn|barcode|gtinupcean或isbn|gtinupceanouisbn|"
	 "gtinupceanoderisbn|gtinupceanилиisbn|gtinupceanoisbn",
	 0, "barcode", AS_CODE},
	{ROLE_FIELD, "weight|重量|poids|gewicht|peso|вес|ağırlık", 0, "weight", AS_WEIGHT},
	{0}};

static const Spec magento[] = {
	{ROLE_CODE, "sku"},
	{ROLE_TYPE, "producttype"},
	{ROLE_PRICE, "price"},
	{ROLE_STOCK, "qty"},
	{ROLE_TRACKED, "managestock", .unless = "useconfigmanagestock"},
	{ROLE_IGNORED, "useconfigmanagestock"},
	{ROLE_SAFETY_STOCK, "outofstockqty", KEPT, .unless = "useconfigminqty"},
	{ROLE_BACKORDER, "allowbackorders", KEPT, .unless = "useconfigbackorders",
	 .yes = "2"},
	{ROLE_AVAILABLE, "isinstock"},
	{ROLE_PUBLISHED, "productonline|status", .no = "2|2.0"},
	{ROLE_PUBLISHED, "productwebsites", KEPT | FILLED_IS_YES},
	{ROLE_SALE_PRICE, "specialprice", KEPT},
	{ROLE_SALE_START, "specialpricefromdate|specialfromdate", KEPT},
	{ROLE_SALE_END, "specialpricetodate|specialtodate", KEPT},
	{ROLE_STORE_VIEW, "storeviewcode"},
	{ROLE_CHILDREN, "configurablevariations"},
	{ROLE_PAIRS, "additionalattributes"},
	{ROLE_FIELD, "name", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "description", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "shortdescription", OF_PRODUCT, "short_description", AS_TEXT},
	{ROLE_FIELD, "categories", OF_PRODUCT, "category", AS_ONE_OR_LIST},
	{ROLE_FIELD, "additionalimages", OF_PRODUCT, "images", AS_LIST},
	{ROLE_FIELD, "baseimage", 0, "image", AS_CODE},
	{ROLE_FIELD, "weight", 0, "weight", AS_WEIGHT},
	{0}};

/* Google Merchant, Meta and Awin */
static const Spec feed[] = {
	{ROLE_ID, "itemgroupid|gitemgroupid|parentproductid"},
	{ROLE_CODE,
	 "id|gid|merchantproductid|productid|awproductid|offerid|itemid|skuid|sku"},
	{ROLE_PRICE, "price|gprice|searchprice|storeprice"},
	{ROLE_STOCK, "stockquantity|quantity|gquantity|quantitytosellonfacebook|inventory|"
				 "inventoryquantity|stock|qty"},
	{ROLE_ATTR, "color|colour|gcolor", 0, "color"},
	{ROLE_ATTR, "size|fashionsize|gsize", 0, "size"},
	{ROLE_FIELD, "title|gtitle|productname|name", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "description|gdescription", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "brand|gbrand|brandname", OF_PRODUCT, "brand", AS_TEXT},
	{ROLE_FIELD, "merchantcategory|producttype|gproducttype", OF_PRODUCT, "category",
	 AS_TEXT},
	{ROLE_FIELD, "gtin|ggtin|productgtin|ean|upc", 0, "barcode", AS_CODE},
	{ROLE_FIELD, "imagelink|gimagelink|merchantimageurl|imageurl", 0, "image", AS_CODE},
	{0}};

/* Its handles and tokens are those of variations, so the item's name is the id. */
static const Spec square[] = {
	{ROLE_CODE, "sku"},
	{ROLE_PRICE, "price"},
	{ROLE_SALE_PRICE, "onlinesaleprice"},
	{ROLE_STOCK, "newquantity*|currentquantity*", FALLBACK, .no = "no"},
	{ROLE_PUBLISHED, "squareonlineitemvisibility|visibility", .no = "unavailable"},
	{ROLE_PUBLISHED, "sellable"},
	{ROLE_HIDDEN, "archived"},
	{ROLE_ATTR, "optionvalue#", .named_by = "optionname#"},
	{ROLE_ATTR, "variationname", FALLBACK, "variant", .no = "regular"},
	{ROLE_FIELD, "itemname", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "description", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "categories|category", OF_PRODUCT, "category", AS_TEXT},
	{ROLE_FIELD, "gtin", 0, "barcode", AS_CODE},
	{ROLE_FIELD, "defaultunitcost", 0, "cost", AS_MONEY},
	{ROLE_FIELD, "weight", 0, "weight", AS_WEIGHT},
	{0}};

static const Spec medusa[] = {
	{ROLE_ID, "producthandle|productid|producttitle", FALLBACK},
	{ROLE_CODE, "variantsku"},
	{ROLE_PRICE, "variantprice*|price*"},
	{ROLE_STOCK, "variantinventoryquantity"},
	{ROLE_TRACKED, "variantmanageinventory"},
	{ROLE_BACKORDER, "variantallowbackorder"},
	{ROLE_STATUS, "productstatus", .no = "proposed|rejected"},
	{ROLE_ATTR, "variantoption#value|option#value",
	 .named_by = "variantoption#name|option#name", .no = "default option value"},
	{ROLE_FIELD, "producttitle", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "productdescription", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "productthumbnail", OF_PRODUCT, "image", AS_TEXT},
	{ROLE_FIELD, "productimage#url|productimage#|image#url", OF_PRODUCT, "images",
	 AS_ELEMENT},
	{ROLE_FIELD, "producttag#", OF_PRODUCT, "tags", AS_ELEMENT},
	{ROLE_FIELD, "variantbarcode|variantean|variantupc", 0, "barcode", AS_CODE},
	{0}};

static const Spec vendure[] = {
	{ROLE_ID, "slug|slugen|name|nameen", FALLBACK},
	{ROLE_CODE, "sku"},
	{ROLE_PRICE, "price"},
	{ROLE_STOCK, "stockonhand"},
	{ROLE_TRACKED, "trackinventory", .yes = "inherit"},
	{ROLE_ATTR, "optionvalues|optionvaluesen",
	 .named_by = "optiongroups|optiongroupsen"},
	{ROLE_FIELD, "name|nameen", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "description|descriptionen", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "assets", OF_PRODUCT, "images", AS_LIST},
	{ROLE_FIELD, "facets|facetsen", OF_PRODUCT, "facets", AS_LIST},
	{0}};

/* Odoo's headers are the fields' own names, or their labels in the user's language. */
#define ODOO_CODE                                                                         \
	"defaultcode|internalreference|internereferenz|référenceinterne|referenciainterna|" \
	"referênciainterna|riferimentointerno|内部参考"
#define ODOO_PRICE                                                                     \
	"listprice|lstprice|salesprice|verkaufspreis|prixdevente|preciodeventa|"           \
	"preçodevenda|prezzodivendita|销售价格"

static const Spec odoo[] = {
	{ROLE_ID, "externalid|id"},
	{ROLE_CODE, ODOO_CODE},
	{ROLE_PRICE, ODOO_PRICE},
	{ROLE_STOCK, "qtyavailable|quantityonhand|vorrätigemenge|quantitéenstock|"
				 "cantidadamano|quantidadeemmãos|quantitàinpossesso|在手数量"},
	{ROLE_TRACKED, "isstorable|trackinventory"},
	{ROLE_PUBLISHED, "saleok|canbesold"},
	{ROLE_FIELD, "standardprice|cost|kosten|coût|coste|costo|custo|成本", 0, "cost",
	 AS_MONEY},
	{0}};

static const Spec prestashop[] = {
	{ROLE_ID, "productid|id"},
	{ROLE_CODE, "reference"},
	{ROLE_PRICE, "pricetaxincluded|pricetaxincl|pricetaxexcluded|pricetaxexcl|"
				 "pricetaxexcludedorpricetaxincluded"},
	{ROLE_STOCK, "quantity"},
	{ROLE_BACKORDER, "outofstockaction|actionwhenoutofstock|outofstock", .no = "2"},
	{ROLE_PUBLISHED, "active|availablefororder"},
	{ROLE_PUBLISHED, "visibility", .yes = "both|catalog|search", .no = "none"},
	{ROLE_DISCOUNT, "discountamount"},
	{ROLE_DISCOUNT_PERCENT, "discountpercent"},
	{ROLE_SALE_START, "discountfrom"},
	{ROLE_SALE_END, "discountto"},
	{ROLE_FIELD, "name", OF_PRODUCT, "name", AS_TEXT},
	{ROLE_FIELD, "description", OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD, "brand|manufacturer", OF_PRODUCT, "brand", AS_TEXT},
	{ROLE_FIELD, "categories", OF_PRODUCT, "category", AS_LIST},
	{ROLE_FIELD, "tags", OF_PRODUCT, "tags", AS_LIST},
	{ROLE_FIELD, "imageurls", OF_PRODUCT, "images", AS_LIST},
	{ROLE_FIELD, "ean#|upc", 0, "barcode", AS_CODE},
	{ROLE_FIELD, "wholesaleprice|costprice", 0, "cost", AS_MONEY},
	{0}};

/* Beside a style's code, 规格 is its size; elsewhere it may be any specification. */
static const Spec chinese_erp[] = {{ROLE_ATTR, "规格", 0, "size"}, {0}};

#define SHOPIFY_HANDLE "handle|urlhandle"
#define SHOPIFY_PRICE "variantprice|price"
#define MAKE_JSON "Make JSON of it with \"_id\" and \"skus\", or a plain sheet."

const Format formats[] = {
	{"Wix", .marks = {"handleid|handle", "fieldtype"},
	 .trap = "Its variants are rows of their own, with surcharges in place of prices."},
	{"BigCommerce",
	 .marks = {"itemtype|item", "productcodesku|inventorytracking|binpickingnumber"},
	 .trap = "Its products, variants, images and price rules are all rows."},
	{"PrestaShop's combinations", .marks = {"impactonprice"},
	 .trap = "It has changes of price in place of prices."},
	{"eBay",
	 .marks = {"customlabelsku|customlabel",
			   "relationshipdetails|variationdetails|startprice"},
	 .trap = "Its variations are rows of their own, described within one cell."},
	{"Amazon",
	 .marks = {"itemsku|sellersku|sku",
			   "feedproducttype|parentchild|parentage|variationtheme"},
	 .trap = "Its parents and children are all rows, below several rows of headers."},
	{"Magento 1", .marks = {"sku", "superproductssku|rootcategory"},
	 .trap = "A product goes on over rows that have no SKU code."},
	{"Shopify's Ajax API", LAYOUT_JSON, .marks = {"pricevaries"},
	 .trap = "Its prices are in hundredths.",
	 .advice = "Import Shopify's product CSV, or its /products.json."},
	{"WooCommerce's Store API", LAYOUT_JSON, .marks = {"pricescurrencyminorunit"},
	 .trap = "Its prices are in hundredths, and its variations have none.",
	 .advice = "Import WooCommerce's product CSV."},
	{"Magento's API", LAYOUT_JSON,
	 .marks = {"typeid", "sku", "attributesetid|extensionattributes|customattributes"},
	 .trap =
		 "Its variants are products of their own, and its sale prices are among other attributes.",
	 .advice = "Import Magento's product CSV."},
	{"commercetools", LAYOUT_JSON, .marks = {"mastervariant"}, .advice = MAKE_JSON,
	 .trap =
		 "Its first variant stands apart from the others, and its prices are in hundredths."},
	{"Square's API", LAYOUT_JSON, .marks = {"itemdata"},
	 .trap = "Its prices are in hundredths, and its stock is elsewhere.",
	 .advice = "Import Square's item library as CSV."},

	{"shopify_inventory", LAYOUT_ROWS, ONLY_COUNTS, shopify_states,
	 .marks = {"handle", "location", "available|onhand|onhandcurrent|onhandnew"},
	 .unless = SHOPIFY_PRICE},
	{"shopify_inventory", LAYOUT_ROWS, ONLY_COUNTS, shopify_locations,
	 .marks = {"handle", "coo"}, .unless = SHOPIFY_PRICE},
	/* In the product CSV, "SKU" goes with "URL handle". */
	{"shopify_inventory", LAYOUT_ROWS, ONLY_COUNTS, shopify_locations,
	 .marks = {"handle", "sku", "option#value"},
	 .unless = SHOPIFY_PRICE
	 "|stock|quantity|qty|inventoryquantity|status|published|description|"
	 "vendor|tags|barcode|compareatprice|saleprice|costperitem|weight"},
	{"shopify", LAYOUT_SHOPIFY, USUAL_TERMS, shopify,
	 .marks =
		 {SHOPIFY_HANDLE,
		  "variantprice|variantinventoryqty|variantinventorytracker|inventorytracker"}},
	/* Plain sheets borrow these names too, but have columns for their attributes. */
	{"shopify", LAYOUT_SHOPIFY, USUAL_TERMS, shopify,
	 .marks = {SHOPIFY_HANDLE, "imagesrc|productimageurl|option#value"},
	 .unless = "color|colour|colors|colours|size|sizes|capacity|颜色|尺码"},
	{"woocommerce", LAYOUT_WOOCOMMERCE, OBEYS_SOLD_OUT | BLANK_IS_UNTRACKED,
	 woocommerce,
	 .marks = {WOOCOMMERCE_TYPE, WOOCOMMERCE_PRICE,
			   WOOCOMMERCE_ID "|" WOOCOMMERCE_CODE}},
	{"magento", LAYOUT_MAGENTO, OBEYS_SOLD_OUT, magento,
	 .marks = {"sku",
			   "attributesetcode|configurablevariations|productonline|productwebsites|"
			   "storeviewcode"}},
	{"feed", LAYOUT_FEED, USUAL_TERMS | OBEYS_SOLD_OUT, feed,
	 .marks = {"itemgroupid|gitemgroupid|parentproductid|gid|awproductid|searchprice|"
			   "quantitytosellonfacebook"}},
	{"feed", LAYOUT_FEED, USUAL_TERMS | OBEYS_SOLD_OUT, feed,
	 .marks = {"id", "availability", "title|link|imagelink"},
	 .unless = "sku|skuid|productid|handle"},
	{"square", LAYOUT_ROWS, 0, square,
	 .marks = {"itemname", "variationname",
			   "token|referencehandle|newquantity*|currentquantity*"}},
	{"medusa", LAYOUT_ROWS, 0, medusa,
	 .marks = {"producthandle",
			   "variantmanageinventory|variantallowbackorder|varianttitle"}},
	{"vendure", LAYOUT_ROWS, USUAL_TERMS, vendure,
	 .marks = {"optiongroups|optiongroupsen", "optionvalues|optionvaluesen"},
	 .separator = '|'},
	{"odoo", LAYOUT_ROWS, USUAL_NAMES, odoo, .marks = {ODOO_CODE, ODOO_PRICE}},
	{"prestashop", LAYOUT_ROWS, 0, prestashop,
	 .marks = {"taxrulesid|taxruleid", "pricetax*"},
	 .remark =
		 "PrestaShop's combinations are in another file, so each product is one SKU"},
	{"csv", LAYOUT_ROWS, USUAL_NAMES, chinese_erp, .marks = {"款式编码"}},
	{"csv", LAYOUT_ROWS, USUAL_NAMES},

	{"json", LAYOUT_JSON, USUAL_NAMES, shopify_json,
	 .marks = {"handle", "variantsselectedoptions"},
	 .remark =
		 "of Shopify's images only the addresses are kept, and of its variants no title, position, or weight other than in grams"},
	{"json", LAYOUT_JSON, USUAL_NAMES},
	{NULL}};
