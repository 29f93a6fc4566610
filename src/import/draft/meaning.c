/*
 * meaning.c
 *		What the names of a file's free fields mean.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/draft/meaning.h"
#include "import/draft/naming.h"

#define MAX_REMEMBERED_NAMES 10000

/* Words are written as naming_compact() makes them, between "|". */
typedef struct NameRule
{
	Meaning meaning;
	const char *is;		/* the name is one of these, */
	const char *has;	/* or it contains one of these, */
	const char *unless; /* and none of these */
} NameRule;

#define NOT_THE_PRICE "min|max|member|wholesale|history|metafields"

/* The first rule that fits counts. */
static const NameRule rules[] = {
	{MEANS_OFFERED,
	 "status|productstatus|poststatus|published|ispublished|active|isactive|enabled|"
	 "isenabled|visible|isvisible|visibility|forsale|isforsale|productonline|"
	 "purchasable|activo|ativo|actif|aktiv|上架|是否上架|状态"},
	{MEANS_WITHDRAWN,
	 "disabled|isdisabled|inactive|hidden|ishidden|deleted|isdeleted|archived|"
	 "isarchived|draft|isdraft|discontinued|isdiscontinued|下架"},
	{MEANS_IN_STOCK,
	 "available|isavailable|instock|isinstock|availability|gavailability|stockstatus|"
	 "availabilitystatus|inventorystatus|availableforsale|disponible|disponivel"},
	{MEANS_SOLD_OUT, "soldout|issoldout|outofstock|isoutofstock"},

	{MEANS_SALE_PRICE,
	 "saleprice|gsaleprice|specialprice|offerprice|promoprice|promotionprice|"
	 "promotionalprice|discountedprice|priceafterdiscount|促销价"},
	{MEANS_SALE_START,
	 "salestart|salestartdate|specialpricefromdate|specialfromdate|dateonsalefrom|"
	 "datesalepricestarts"},
	{MEANS_SALE_END,
	 "saleend|saleenddate|specialpricetodate|specialtodate|dateonsaleto|"
	 "datesalepriceends"},
	{MEANS_SALE_PERIOD, "salepriceeffectivedate|gsalepriceeffectivedate"},
	{MEANS_ON_SALE, "onsale|isonsale"},

	{MEANS_OTHER_THINGS, NULL,
	 "related|similar|recommend|upsell|crosssell|accessories|bundle|component|ingredient|review|history|tier|bulk|chart|guide"},
	{MEANS_PARENT, "parent|parentid|parentsku|parentproductid|itemgroupid"},
	{MEANS_VARIANTS, "variants|variations|combinations|optionvalues|variation#values|"
					 "configurablevariations"},
	{MEANS_CHOICES, "sizes|colors|colours|availablesizes|availablecolors"},
	{MEANS_QUANTITY, "left|unitsleft|remaining|qnt|qtd|qtde|qte",
	 "stock|qty|quantit|inventor|inventar|onhand|available|bestand|lager|menge|"
	 "cantidad|existencia|estoque|quantidade|magazzino|voorraad|stok|soluong|sốlượng|"
	 "tồnkho|остаток|количество|库存|庫存|在庫|数量",
	 "min|max|low|threshold|alert|order|pack|box|case|cart|per|net|sold|step|"
	 "increment|code|stockid|inventoryid|itemid|number|date|value|price|cost|"
	 "color|colour|availablesize|metafields"},
	{MEANS_SURCHARGE,
	 "surcharge|additionalprice|extraprice|pricemodifier|priceadjustment|pricedelta|"
	 "pricediff|variantprice"},
	{MEANS_LOWER_PRICE, NULL,
	 "saleprice|salesprice|pricesale|discountprice|pricediscount|finalprice|"
	 "currentprice|sellingprice|newprice|dealprice|oferta|offerta|rebajado|"
	 "promocional|prixpromo|angebotspreis|actieprijs|indirimli|折扣价|优惠价",
	 NOT_THE_PRICE},
	{MEANS_DISCOUNT, NULL, "discount|descuento|desconto|rabatt|折扣", NOT_THE_PRICE},
};

static bool
contains_any(const char *key, const char *words)
{
	while (words != NULL && *words != '\0')
	{
		size_t len = strcspn(words, "|");

		for (const char *at = key; (at = strchr(at, *words)) != NULL; at++)
			if (strncmp(at, words, len) == 0)
				return true;
		words += len + (words[len] == '|');
	}
	return false;
}

/* The user says that a field means nothing by giving it its own name in "fields". */
bool
meaning_is_declined(const Reading *reading, const char *name)
{
	ListCell *cell;

	foreach(cell, reading->options.renames)
	{
		const Rename *rename = lfirst(cell);
		const char *field = naming_field(name);

		if (strcmp(naming_field(rename->ours), field) == 0 &&
			strcmp(naming_field(rename->theirs), field) == 0)
			return !naming_is_among("status|published|stock", field);
	}
	return false;
}

static Meaning
look_up(const Reading *reading, const char *name)
{
	int number;
	char *key = naming_compact(name, &number);
	size_t len = strlen(key);

	if (meaning_is_declined(reading, name))
		return MEANS_NOTHING;

	/* "Active (0/1)" */
	while (len > 0 && key[len - 1] == '#')
		key[--len] = '\0';
	for (const NameRule *rule = rules; rule < rules + lengthof(rules); rule++)
		if ((rule->is != NULL && naming_is_among(rule->is, key)) ||
			(contains_any(key, rule->has) && !contains_any(key, rule->unless)))
			return rule->meaning;
	return MEANS_NOTHING;
}

Meaning
meaning_of(Reading *reading, const char *name)
{
	int remembered = string_map_get(reading->meanings, name);
	Meaning meaning;

	if (remembered > 0)
		return remembered - 1;
	if (strlen(name) > MAX_NAME_BYTES)
		return MEANS_NOTHING;
	meaning = look_up(reading, name);
	if (reading->nmeanings < MAX_REMEMBERED_NAMES)
	{
		reading->nmeanings++;
		*string_map_enter(reading->meanings, name) = (int) meaning + 1;
	}
	return meaning;
}

bool
meaning_next(Reading *reading, JvScan *fields, Clue *clue)
{
	JsonbValue name;

	while (jv_next(fields, &name, &clue->value))
	{
		CHECK_FOR_INTERRUPTS();
		if (draft_is_blank(&clue->value))
			continue;
		clue->name = jv_cstring(&name);
		if ((clue->meaning = meaning_of(reading, clue->name)) != MEANS_NOTHING)
			return true;
	}
	return false;
}

/* A spreadsheet saves TRUE and FALSE in its user's language. */
bool
meaning_truth(const JsonbValue *value, bool *truth)
{
	char *text = attr_value_spelling(value);

	if (text == NULL)
		return false;
	*truth = naming_says(
		text, "true|yes|y|1|1.0|wahr|ja|vrai|oui|verdadero|sí|si|sim|vero|是");
	return *truth || naming_says(text, "false|no|n|0|0.0|falsch|nein|faux|non|falso|"
									   "não|否");
}

/* NULL for no amount.  Reports nothing, and teaches the file's style nothing. */
Numeric
meaning_amount(const Draft *draft, const JsonbValue *value)
{
	AmountStyle style = draft->reading->amounts;
	Numeric number;

	if (value == NULL || value->type != jbvString)
		return value != NULL && value->type == jbvNumeric ? value->val.numeric : NULL;
	if (amount_read(&style, jv_cstring(value), AMOUNT_MONEY, &number) > AMOUNT_ASSUMED)
		return NULL;
	return number;
}
