/*
 * naming.c
 *		The usual attributes' names, and SKU ids made from a file's spellings.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "import/draft/naming.h"
#include "import/draft/report.h"
#include "vocabulary/vocabulary.h"

static const char *const synonyms[][24] = {
	{"color",  "colour", "colors", "colours", "颜色", "顏色",	 "颜色分类", "顏色分類",
	 "色",	   "色彩",	 "カラー", "색상",	  "màu",  "màu sắc", "farbe",	 "couleur",
	 "colore", "cor",	 "kleur",  "kolor",	  "renk", "цвет"},
	{"size",   "sizes",	 "尺码",	"尺碼",		  "尺寸",	 "大小",   "鞋码",
	 "サイズ", "사이즈", "kích cỡ", "kích thước", "größe",	 "grösse", "taille",
	 "talla",  "taglia", "tamanho", "maat",		  "rozmiar", "beden",  "размер"},
	{"capacity", "storage", "storage capacity", "容量", "存储容量", "儲存容量", "용량",
	 "dung lượng", "kapazität", "capacité", "capacidad", "capacità", "capacidade"},
};

const char *const *
naming_synonyms(const char *spelling)
{
	char *folded = name_fold(spelling);

	for (size_t i = 0; i < lengthof(synonyms); i++)
		for (const char *const *name = synonyms[i]; *name != NULL; name++)
			if (strcmp(*name, folded) == 0)
				return synonyms[i];
	return NULL;
}

bool
naming_means_attr(const char *spelling)
{
	return naming_synonyms(spelling) != NULL ||
		   vocabulary_resolve_attr(spelling, (int) strlen(spelling)) != NULL;
}

/* The id is the same whatever the order and the letter case of the options. */
char *
naming_sku_id(const char *product_id, JsonbValue attrs)
{
	StringInfo id = makeStringInfo();
	JsonbValue codes = jv_object();

	foreach_field(attr, attrs)
	{
		const char *const *names = naming_synonyms(jv_cstring(&attr.name));
		char *spelling = attr_value_spelling(&attr.value);

		if (spelling != NULL)
			jv_set(&codes,
				   names != NULL ? names[0] : spelling_fold(JV_BYTES(&attr.name)),
				   jv_string(code_of_value(spelling)));
	}
	appendStringInfoString(id, product_id);
	foreach_field(code, codes)
		appendStringInfo(id, "_%.*s", JV_FORMAT(&code.value));
	return code_shorten(id->data, MAX_ID_BYTES, '_');
}
