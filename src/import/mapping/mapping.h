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

#include "formats/amount.h"
#include "formats/moment.h"
#include "import/draft/naming.h"
#include "import/draft/report.h"
#include "import/mapping/format.h"

/* A sheet's column, or a path in JSON such as "variants[].price.amount". */
typedef struct Column
{
	const char *path;
	const char *name;  /* the end of the path, from its product or variant on */
	const char *key;   /* the name as a Spec spells it */
	const char *bare;  /* the same without a unit in brackets */
	const char *words; /* the name's, between "_"; or NULL */
	int number;		   /* in the name */
	int index;		   /* of its cells */
	const char *kept_as;
	List *samples; /* of char *: the first few different values */
	bool has_blank;

	/* In JSON */
	struct Column *parent;
	List *members;
	StringMap *member_numbers; /* from 1 */
	int64 objects;			   /* that were its values, or their elements */
	int64 lists;			   /* of objects */

	bool is_read;
	bool is_in_doubt;
	bool is_consumed;	/* it does not stay as a field */
	bool is_settled;	/* the usual names and resemblances do not apply to it */
	int64 twins_differ; /* in how many of the mapping's twins */
} Column;

/* A column in a role. */
typedef struct Use
{
	Role role;
	Column *column;
	const Spec *spec;
	const char *field;	 /* the field, the attribute or the location; or NULL */
	Column *named_by;	 /* or NULL */
	Column *unless;		 /* or NULL */
	JsonbValue values;	 /* what "fields" says that the cells mean; or null */
	char separator;		 /* or 0 */
	int divisor;		 /* of its amounts; or 0 */
	int rank;			 /* lower is better */
	int place;			 /* among those of its role, as they were added */
	struct Use *rival;	 /* an earlier one of equal rank, for the same thing; or NULL */
	bool is_given;		 /* by "fields", or by a suggestion for it */
	bool is_unread;		 /* a field for want of any other use */
	bool may_be_unclear; /* beside quantities, such as "ships in 2 days" */
} Use;

/* The rows of a sheet, the products of JSON, or the variants in one of their lists. */
typedef struct Level
{
	Column *list;
	struct Level *outer; /* or NULL */
	List *inner;		 /* of Level * */
	List *columns;
	List *uses[ROLES]; /* the best first */
} Level;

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
	Wishes wishes;
	Report *report;
	int line; /* of the header */
	const Format *format;
	Level *top;
	List *levels;
	bool is_declined[ROLES];
	AmountStyle amounts;
	DayOrder days;

	bool by_code;		 /* rows name SKUs, and no products */
	bool has_no_ids;	 /* names or SKU codes stand in for them */
	bool says_stock;	 /* by quantities, a tracker or availability */
	bool may_hide_stock; /* in one of several columns */
	int64 twins;	/* rows with the product and the attributes of an earlier one */
	List *doubts;	/* of char *: sentences */
	List *in_doubt; /* of char *: the names of their columns */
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

static inline bool
role_is_money(Role role)
{
	return role == ROLE_PRICE || role == ROLE_SALE_PRICE || role == ROLE_DISCOUNT;
}

static inline bool
mapping_is_json(const Mapping *mapping)
{
	return mapping->format->layout == LAYOUT_JSON;
}

/* The best use in the role, or NULL. */
static inline Use *
level_use(const Level *level, Role role)
{
	return level->uses[role] != NIL ? linitial(level->uses[role]) : NULL;
}

/* columns.c */
extern Column *column_add(Column *parent, const char *name);
extern Column *column_member(Column *parent, const JsonbValue *name, int likely);
extern void column_rename(Column *column, const char *name);
extern void column_sample(Column *column, const JsonbValue *value);
extern int column_rank(const Column *column, const char *names); /* or -1 */
extern bool column_has_word(const Column *column, const char *words);
extern bool column_is_dated(const Column *column);
extern bool column_is_binary(const Column *column);
extern bool column_is_listed(const Column *column, const Level *level);
extern Column *columns_find(List *columns, const char *names); /* or NULL */

/* uses.c */
extern Use *use_add(Mapping *mapping, Level *level, Role role, Column *column,
					const Spec *spec);
extern Use *use_give(Mapping *mapping, Level *level, Role role, Column *column,
					 const char *field);
extern void use_drop(Level *level, Use *use);
extern Use *use_suggest(Mapping *mapping, Level *level, Role role, Column *column,
						const char *field, const char *why);
extern void mapping_doubt(Mapping *mapping, Column *column, const char *why);
extern Use *level_field(const Level *level, const char *field); /* or NULL */
extern bool mapping_has(const Mapping *mapping, Role role);

/* words.c: these return false for a value that they do not know */
extern bool words_truth(const Use *use, const JsonbValue *value, bool *truth);
extern bool words_status(const Use *use, const JsonbValue *value, SkuStatus *status);
extern bool words_are_of_stock(const Use *use, const JsonbValue *value);
extern JsonbValue words_translate(const Use *use, JsonbValue value);

/* given.c */
extern bool given_parse(const JsonbValue *fields, void *list);
extern Column *given_column(List *columns, const char *name);
extern void given_apply(Mapping *mapping);
extern JsonbValue given_of_mapping(const Mapping *mapping);

/* levels.c */
extern void levels_name_columns(Column *root);
extern bool level_has_skus(const Level *level);
extern void levels_find(Mapping *mapping, Column *root);
extern const char *levels_attr_within(const char *name); /* or NULL */

/* decide.c */
extern int mapping_score(const Wishes *wishes, Column *root, bool *has_key);
extern void mapping_by_names(Mapping *mapping, Column *root, bool is_json);

/* doubts.c */
extern bool doubts_find_key(Mapping *mapping);
extern const char *doubts_location(const Column *column);
extern void doubts_find(Mapping *mapping);
extern List *doubts_likely_stock(const Mapping *mapping); /* of Column * */

/* confirm.c */
extern void mapping_confirm(Mapping *mapping);
pg_noreturn extern void mapping_refuse_silence(const Mapping *mapping);

#endif /* SKU_STORE_MAPPING_H */
