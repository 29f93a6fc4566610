/*
 * usual.c
 *		The usual names, for sheets and JSON alike.
 *
 * A name belongs here only if it can mean nothing else, since it acts unasked.  Those
 * that merely suggest a meaning are in lookalikes.c and doubt_stock.c.
 */
#include "postgres.h"

#include "import/mapping/format.h"

#define OF_SHEETS (IN_SHEET | OF_PRODUCT)

const Spec usual_specs[] = {
	{ROLE_ID,
	 "productid|handle|urlhandle|productcode|parentsku|parentid|parent|spu|id|商品编号|"
	 "商品id|货号|款式编码|款号|spuid|spu编码",
	 IN_SHEET},
	{ROLE_ID, "id|productid|pid|handle|slug|spuid", IN_PRODUCT},
	{ROLE_SKUS, "skus|variants|variations|skulist", IN_PRODUCT},
	{ROLE_CODE, "skuid|sku|skucode|variantsku"},
	{ROLE_CODE, "variantid|sku编码|商家编码|商品编码|artikelnummer|артикул|code",
	 IN_SHEET},
	{ROLE_CODE, "code", IN_PRODUCT},
	{ROLE_CODE, "sid|code|id", IN_VARIANT},
	{ROLE_PRICE, "price|unitprice|sellingprice|retailprice|regularprice|价格|售价|单价|"
				 "销售价|销售价格|零售价|基本售价|價格|価格|販売価格|preis|vkpreis|"
				 "verkaufspreis|prix|precio|preço|preco|prezzo|prijs|cena|цена|fiyat"},

	{ROLE_STOCK, "stock|quantity|qty|stockquantity|stockqty|stocklevel|stockcount|"
				 "inventory|inventoryquantity|inventoryqty"},
	{ROLE_STOCK,
	 "counted|countedqty|countedquantity|qtycounted|physicalcount|"
	 "onhand|stockonhand|quantityonhand|qtyonhand|onhandquantity|soh|qoh",
	 ON_HAND},
	{ROLE_STOCK,
	 "库存|数量|quantityinstock|unitsinstock|countinstock|库存数量|库存量|庫存|"
	 "在庫数|lagerbestand|bestand|estoque|existencias|giacenza|voorraad|остаток"},
	{ROLE_LOCATION, "location|warehouse"},
	{ROLE_SAFETY_STOCK, "safetystock"},
	{ROLE_BACKORDER_LIMIT, "backorderlimit"},

	{ROLE_STATUS, "status"},
	{ROLE_STATUS,
	 "productstatus|productstate|poststatus|公開状態|"
	 "状态|商品状态|上架状态",
	 KEPT},
	{ROLE_PUBLISHED, "published"},
	{ROLE_PUBLISHED,
	 "ispublished|active|isactive|enabled|isenabled|visible|isvisible|visibility|forsale|"
	 "isforsale|productonline|purchasable|activo|ativo|actif|aktiv|attivo|上架|是否上架",
	 KEPT},
	{ROLE_HIDDEN,
	 "disabled|isdisabled|inactive|hidden|ishidden|deleted|isdeleted|archived|"
	 "isarchived|isdraft|discontinued|isdiscontinued|下架|是否下架",
	 KEPT},
	{ROLE_AVAILABLE,
	 "available|isavailable|instock|isinstock|availability|gavailability|stockstatus|"
	 "availabilitystatus|inventorystatus|availableforsale|disponible|disponivel|"
	 "disponível|disponibile|lieferbar",
	 KEPT},
	{ROLE_SOLD_OUT, "soldout|issoldout|outofstock|isoutofstock", KEPT},

	{ROLE_SALE_PRICE,
	 "saleprice|gsaleprice|specialprice|offerprice|promoprice|promotionprice|"
	 "promotionalprice|discountedprice|priceafterdiscount|促销价|促销价格|aktionspreis|"
	 "angebotspreis|sonderpreis|prixpromo|preçopromocional|precopromocional",
	 KEPT},
	{ROLE_SALE_START,
	 "salestart|salestarts|salestartdate|salefrom|specialpricefromdate|specialfromdate|"
	 "dateonsalefrom|datesalepricestarts|促销开始时间|促销开始日期|aktionvon",
	 KEPT},
	{ROLE_SALE_END,
	 "saleend|saleends|saleenddate|saleuntil|specialpricetodate|specialtodate|"
	 "dateonsaleto|datesalepriceends|促销结束时间|促销结束日期|促销截止日期|aktionbis",
	 KEPT},
	{ROLE_SALE_PERIOD, "salepriceeffectivedate|gsalepriceeffectivedate", KEPT},
	{ROLE_ON_SALE, "onsale|isonsale|saleactive", KEPT},

	{ROLE_ATTR, "option#value|optionvalue#", IN_SHEET,
	 .named_by = "option#name|optionname#"},
	{ROLE_ATTR, "attrs", IN_PRODUCT},
	{ROLE_ATTR, "attrs|attributes|options|specs|selectedoptions", IN_VARIANT},

	{ROLE_FIELD,
	 "name|productname|title|product|itemname|商品名称|名称|nome|nombre|nom|"
	 "bezeichnung|artikelname|artikeltext#",
	 OF_SHEETS, "name", AS_TEXT},
	{ROLE_FIELD, "description|描述", OF_SHEETS, "description", AS_TEXT},
	{ROLE_FIELD, "brand|vendor|品牌", OF_SHEETS, "brand", AS_TEXT},
	{ROLE_FIELD, "category|分类", OF_SHEETS, "category", AS_TEXT},
	{ROLE_FIELD, "tags|标签", OF_SHEETS, "tags", AS_LIST},
	{ROLE_FIELD, "images", OF_SHEETS, "images", AS_LIST},
	{ROLE_FIELD, "barcode|gtin|ean|upc|条码|条形码", IN_SHEET, "barcode", AS_CODE},
	{ROLE_FIELD, "image|imageurl", IN_SHEET, "image", AS_CODE},
	{ROLE_FIELD, "compareatprice", IN_SHEET, "compare_at_price", AS_MONEY},
	{0}};
