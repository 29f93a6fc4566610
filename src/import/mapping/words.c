/*
 * words.c
 *		What the values in a column mean: yes or no, and whether a thing is for sale.
 */
#include "postgres.h"

#include "formats/cell.h"
#include "import/mapping/mapping.h"

/* A spreadsheet saves TRUE and FALSE in its user's language. */
#define YES "true|yes|y|1|1.0|wahr|ja|vrai|oui|verdadero|sí|si|sì|sim|vero|tak|да|是"
#define NO "false|no|n|0|0.0|falsch|nein|nee|faux|non|falso|não|nao|nie|нет|否"

/* As database dumps have it */
#define NO_DATE "null|\\n|none|n/a|-|0000-00-00*|0001-01-01*"

/* As naming_compact() spells them. */
#define IN_STOCK                                                                       \
	"instock|available|lowstock|limitedstock|limitedavailability|preorder|backorder|"  \
	"onbackorder|availablefororder|有货"
#define SOLD_OUT                                                                         \
	"outofstock|soldout|sold|unavailable|notavailable|缺货|无货|售罄|ausverkauft|" \
	"agotado|esgotado|esaurito|épuisé"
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
	JsonbValue meant;

	return text != NULL &&
				   jv_field(&use->values, naming_fold(cell_text(text)), &meant) ?
			   meant :
			   value;
}

static bool
own_truth(const Use *use, const char *folded, bool *truth)
{
	*truth = use->spec->yes != NULL && naming_is_among(use->spec->yes, folded);
	if (*truth || (use->spec->no != NULL && naming_is_among(use->spec->no, folded)))
		return true;
	*truth = naming_is_among(YES, folded);
	return *truth || naming_is_among(NO, folded);
}

bool
words_truth(const Use *use, const JsonbValue *value, bool *truth)
{
	char *text = attr_value_spelling(value);

	if (use->spec->flags & FILLED_IS_YES)
	{
		*truth = value->type != jbvNull && !jv_is_string(value, "");
		return true;
	}
	if (text != NULL && own_truth(use, naming_fold(cell_text(text)), truth))
		return true;
	if (!(use->spec->flags & DATE_IS_YES))
		return false;

	/* An object is a date too, as Firestore writes it. */
	*truth = text != NULL ? *text != '\0' && !naming_says(text, NO_DATE) :
							jv_is_object(value);
	return true;
}

static const char *
status_key(const JsonbValue *value)
{
	const char *text = value->type == jbvString ? jv_cstring(value) : "";
	const char *address = strstr(text, "schema.org/");
	int number;

	return naming_compact(address != NULL ? address + strlen("schema.org/") : text,
						  &number);
}

bool
words_status(const Use *use, const JsonbValue *value, SkuStatus *status)
{
	bool is_of_stock = use->role == ROLE_AVAILABLE || use->role == ROLE_SOLD_OUT;
	const char *key;
	bool truth;

	if (status_parse(value, status))
		return true;
	if (words_truth(use, value, &truth))
	{
		if (truth != (use->role == ROLE_HIDDEN || use->role == ROLE_SOLD_OUT))
			*status = STATUS_IN_STOCK;
		else
			*status = is_of_stock ? STATUS_OUT_OF_STOCK : STATUS_OFF_SHELF;
		return true;
	}

	key = status_key(value);
	if (naming_is_among(IN_STOCK "|" OFFERED, key))
		*status = STATUS_IN_STOCK;
	else if (naming_is_among(SOLD_OUT, key))
		*status = STATUS_OUT_OF_STOCK;
	else if (naming_is_among(WITHDRAWN, key))
		*status = STATUS_OFF_SHELF;
	else
		return false;
	return true;
}

/* Does a status say whether there are units, and not just whether to show the SKU? */
bool
words_are_of_stock(const Use *use, const JsonbValue *value)
{
	return use->role == ROLE_AVAILABLE || use->role == ROLE_SOLD_OUT ||
		   naming_is_among(IN_STOCK "|" SOLD_OUT, status_key(value));
}
