/*
 * woocommerce.c
 *		The columns of WooCommerce's product CSV.
 *
 * A shop exports them in its own language, though the cells stay English.  These
 * are English, Chinese, French, German, Portuguese, Russian, Spanish and Turkish.
 */
#include "postgres.h"

#include "import/mapping/format.h"

const Spec woocommerce_specs[] = {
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
	 OF_PRODUCT, "description", AS_TEXT},
	{ROLE_FIELD,
	 "shortdescription|简短描述|descriptioncourte|kurzbeschreibung|descriçãocurta|"
	 "краткоеописание|короткоеописание|descripcióncorta|kısaaçıklama",
	 OF_PRODUCT, "short_description", AS_TEXT},
	{ROLE_FIELD, "brands|brand|品牌|marques|marken|marcas|бренды|markalar", OF_PRODUCT,
	 "brand", AS_LIST},
	{ROLE_FIELD,
	 "categories|分类|catégories|kategorien|categorias|категории|categorías|kategoriler",
	 OF_PRODUCT, "category", AS_LIST},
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
