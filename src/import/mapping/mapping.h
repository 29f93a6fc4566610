/*
 * mapping.h
 *		What the names of one file mean, decided before any product is read.
 *
 * A reader lists the file's columns, and calls mapping_by_names().  Once it has given
 * them samples of their values too, mapping_confirm() completes the mapping, or refuses
 * the file with all that is unclear.
 */
#ifndef SKU_STORE_MAPPING_H
#define SKU_STORE_MAPPING_H

#include "formats/cell.h"
#include "formats/csv.h"
#include "formats/moment.h"
#include "import/draft/draft.h"
#include "import/draft/naming.h"
#include "import/mapping/format.h"

/* The rows of a sheet, the products of JSON, or the variants in one of their lists. */
typedef struct Level
{
	struct Mapping *mapping;
	Column *list;
	struct Level *outer; /* or NULL */
	List *inner;		 /* of Level * */
	List *columns;
	List *uses[ROLES]; /* the best first */
} Level;

/* A column in a role. */
typedef struct Use
{
	Level *level;
	Role role;
	Column *column;
	const Spec *spec;
	const char *field;	/* the field, the attribute or the location; or NULL */
	Column *named_by;	/* or NULL */
	Column *unless;		/* or NULL */
	JsonbValue values;	/* what "fields" says that the cells mean; or null */
	char separator;		/* or 0 */
	int divisor;		/* of its amounts; or 0 */
	int rank;			/* lower is better */
	int place;			/* among those of its role, as they were added */
	struct Use *rival;	/* an earlier one of equal rank, for the same thing; or NULL */
	bool is_given;		/* by "fields", or by a suggestion for it */
	bool is_unread;		/* a field for want of any other use */
	bool may_be_number; /* which says no more than the quantity beside it */
} Use;

/* An entry of the option "fields". */
typedef struct Given
{
	const char *ours;
	const char *from; /* NULL if the file is to have no such column */
	const char *named_by;
	const char *separator;
	JsonbValue values;
	int32 divisor; /* or 0 */
} Given;

/* What the options and the catalog have to say. */
typedef struct Wishes
{
	const char *format;	 /* or NULL */
	List *fields;		 /* of Given * */
	bool whole_products; /* and not changes to stored ones */
	bool counts;
	bool learn;
	bool skip_errors;
	bool untracked;
	List *locations; /* of char * */
} Wishes;

typedef struct Mapping
{
	const Wishes *wishes;
	Report *report;
	AmountStyle amounts;
	int line; /* of the header */
	const Format *format;
	bool is_json;
	Level *top;
	List *levels;
	bool is_declined[ROLES];
	DayOrder days;
	bool by_code;		 /* rows name SKUs, and no products */
	bool has_no_ids;	 /* names or SKU codes stand in for them */
	bool may_hide_stock; /* in one of several columns */
	int64 twins;	/* rows with the product and the attributes of an earlier one */
	List *doubts;	/* of char *: sentences */
	List *in_doubt; /* of Column * */
} Mapping;

/* The document's own fields, which no free field may overwrite. */
#define PRODUCT_FIELDS "_id|skus"
#define SKU_FIELDS "sku_id|attrs|price|stock|status"

/* The members of [{"key": "color", "value": "red"}]. */
#define PAIR_NAMES "key|k|name|attribute"
#define PAIR_VALUES "value|v|option"

/* Words in the names of lists whose codes and prices are not this product's. */
#define OTHER_THINGS                                                                   \
	"related|similar|recommended|recommendations|upsell|upsells|crosssell|sell|sells|" \
	"accessories|bundle|bundled|bundles|components|ingredients|review|reviews|"        \
	"history|tier|tiers|bulk|chart|guide|metafields"

/* The last is a Chinese name that ends in that character, as "价格(分)" does. */
#define CENT_WORDS                                                                     \
	"cent|cents|pence|pennies|centavos|centimes|céntimos|minor|paise|fen|分_"

/* In brackets these are no unit: "Price (cost)" is not the price. */
#define QUALIFIERS                                                                     \
	"cost|purchase|wholesale|trade|supplier|old|was|min|minimum|max|maximum|box|pack|case|carton|order|reorder|incoming|transit|reserved|committed|allocated|damaged|returned|sold|metafields|" CENT_WORDS

#define mapping_warn(mapping, ...)                                                     \
	report_once((mapping)->report, (mapping)->line, __VA_ARGS__)

/* The best use in the role, or NULL. */
static inline Use *
level_use(const Level *level, Role role)
{
	return level->uses[role] != NIL ? linitial(level->uses[role]) : NULL;
}

/* uses.c: ROLE_NONE finds any, "unwanted" are SpecFlags, and a list is of all levels */
extern const Spec *spec_find(const Spec *specs, Role role, const Column *column,
							 const char *field, int unwanted);
extern Use *use_add(Level *level, Role role, Column *column, const Spec *spec);
extern Use *use_give(Level *level, Role role, Column *column, const char *field);
extern void use_drop(Use *use);
extern Use *use_suggest(Level *level, Role role, Column *column, const char *why);
extern void mapping_doubt(Mapping *mapping, Column *column, const char *why);
extern Use *level_field(const Level *level, const char *field); /* or NULL */
extern bool mapping_has(const Mapping *mapping, Role role);
extern List *mapping_uses(const Mapping *mapping, Role first, Role last);

/* words.c */
extern JsonbValue words_translate(const Use *use, JsonbValue value);
extern Truth words_truth(const Use *use, JsonbValue value);
extern bool words_status(const Use *use, JsonbValue value, SkuStatus *status);
extern bool words_are_number(JsonbValue value);
extern bool words_are_of_stock(const Use *use, JsonbValue value);

/* given.c */
extern bool given_parse(const JsonbValue *fields, void *list);
extern void given_apply(Mapping *mapping);
extern JsonbValue given_of_mapping(const Mapping *mapping);

/* levels.c */
extern Level *level_add(Mapping *mapping, Column *list, Level *outer);
extern bool level_has_skus(const Level *level);
extern const char *level_attr_within(const char *name); /* or NULL */

/* detect.c */
extern const Format *detect_format(const Wishes *wishes, Column *root, bool is_json);
extern CsvReader detect_header(FileText text, const Wishes *wishes);

/* decide.c, doubt_identity.c, confirm.c, refuse.c */
extern void mapping_by_names(Mapping *mapping, Column *root);
extern bool mapping_doubt_key(Mapping *mapping);
extern void mapping_confirm(Mapping *mapping);
extern bool mapping_says_stock(const Mapping *mapping);
pg_noreturn extern void mapping_refuse_silence(const Mapping *mapping);

#endif /* SKU_STORE_MAPPING_H */
