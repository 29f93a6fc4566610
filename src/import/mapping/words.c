/*
 * words.c
 *		What the values in a column mean: yes or no, and whether a thing is for sale.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

/* A spreadsheet saves TRUE and FALSE in its user's language. */
#define YES "true|yes|y|1|1.0|wahr|ja|vrai|oui|verdadero|sí|si|sì|sim|vero|tak|да|是"
#define NO "false|no|n|0|0.0|falsch|nein|nee|faux|non|falso|não|nao|nie|нет|否"

/* As database dumps have it */
#define NO_DATE "null|\\n|none|n/a|-|0000-00-00*|0001-01-01*"

/* As name_compact() spells them. */
#define IN_STOCK                                                                       \
	"instock|available|lowstock|limitedstock|limitedavailability|preorder|backorder|"  \
	"onbackorder|availablefororder|有货"
#define SOLD_OUT                                                                                            \
	"outofstock|soldout|sold|unavailable|notavailable|notinstock|nostock|缺货|无货|售罄|ausverkauft|" \
	"nichtverfügbar|nichtlieferbar|agotado|esgotado|esaurito|épuisé"
#define OFFERED                                                                            \
	"active|published|publish|enabled|visible|public|live|online|上架|已上架|在售|" \
	"出售中|公開|启用|正常|aktiv|actif|activo|ativo|attivo"
#define WITHDRAWN                                                                                  \
	"offshelf|inactive|draft|archived|unpublished|disabled|hidden|private|deleted|"                \
	"trash|discontinued|delisted|offline|下架|已下架|停售|仓库中|禁用|停用|inaktiv|" \
	"非公開|inactif|inactivo|inativo|inattivo"

JsonbValue
words_translate(const Use *use, JsonbValue value)
{
	char *text = use->values.type != jbvNull ? attr_value_spelling(&value) : NULL;

	if (text != NULL)
		jv_field(&use->values, name_fold(cell_text(text)), &value);
	return value;
}

Truth
words_truth(const Use *use, JsonbValue value)
{
	const Spec *spec = use->spec;
	char *word;

	if (spec->flags & FILLED_IS_YES)
		return value.type == jbvNull || jv_is_string(&value, "") ? SAYS_NO : SAYS_YES;
	word = attr_value_spelling(&value);
	word = word != NULL ? name_fold(cell_text(word)) : "";
	if (spec->no != NULL && name_is_among(spec->no, word))
		return SAYS_NO;
	if ((spec->yes != NULL && name_is_among(spec->yes, word)) ||
		name_is_among(YES, word))
		return SAYS_YES;
	if (!(spec->flags & DATE_IS_YES))
		return name_is_among(NO, word) ? SAYS_NO : UNSAID;

	/* An object is a date too, as Firestore writes it. */
	return jv_is_object(&value) || !name_is_among("|" NO "|" NO_DATE, word) ? SAYS_YES :
																			  SAYS_NO;
}

static const char *
status_key(JsonbValue value)
{
	const char *text = value.type == jbvString ? jv_cstring(&value) : "";
	const char *address = strstr(text, "schema.org/");

	return name_compact(address != NULL ? address + strlen("schema.org/") : text, NULL);
}

/* False for a value that it does not know. */
bool
words_status(const Use *use, JsonbValue value, SkuStatus *status)
{
	Truth sells =
		use->role == ROLE_HIDDEN || use->role == ROLE_SOLD_OUT ? SAYS_NO : SAYS_YES;
	Truth truth;
	const char *key;

	if (status_parse(&value, status))
		return true;
	truth = words_truth(use, value);
	key = truth == UNSAID ? status_key(value) : "";
	if (truth == sells || name_is_among(IN_STOCK "|" OFFERED, key))
		*status = STATUS_IN_STOCK;
	else if (truth != UNSAID ? words_are_of_stock(use, jv_null()) :
							   name_is_among(SOLD_OUT, key))
		*status = STATUS_OUT_OF_STOCK;
	else if (truth != UNSAID || name_is_among(WITHDRAWN, key))
		*status = STATUS_OFF_SHELF;
	else
		return false;
	return true;
}

/* Does a status say whether there are units, and not just whether to show the SKU? */
bool
words_are_of_stock(const Use *use, JsonbValue value)
{
	return use->role == ROLE_AVAILABLE || use->role == ROLE_SOLD_OUT ||
		   name_is_among(IN_STOCK "|" SOLD_OUT, status_key(value));
}

bool
words_are_number(JsonbValue value)
{
	const char *text = attr_value_spelling(&value);

	return text != NULL && text[strspn(text, DIGITS "-+.,<> ")] == '\0' &&
		   !moment_is_date(text);
}
