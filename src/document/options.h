/*
 * options.h
 *		Reading a JSON object of options into a struct, as a table describes them.
 */
#ifndef SKU_STORE_OPTIONS_H
#define SKU_STORE_OPTIONS_H

#include "jsonb/jv.h"

#define MAX_OPTIONS 64

/* What an option takes, and the C type of its field */
typedef enum OptionType
{
	OPTION_BOOL,	/* bool */
	OPTION_INT,		/* int32 or int64 */
	OPTION_CHOICE,	/* its index in "choices": an enum, an int32, or for two a bool */
	OPTION_STRING,	/* char * */
	OPTION_TIME,	/* TimestampTz * */
	OPTION_PRICE,	/* Numeric */
	OPTION_STRINGS, /* List * of char * */
	OPTION_ARRAY,	/* JsonbValue */
	OPTION_OBJECT,	/* JsonbValue */
	OPTION_ANY		/* JsonbValue */
} OptionType;

typedef enum OptionNull
{
	NULL_SAYS_NOTHING, /* as if the option were left out */
	NULL_IS_REFUSED,
	NULL_IS_A_VALUE /* the field stays as it is, but the option counts as given */
} OptionNull;

typedef struct Option
{
	const char *name;
	OptionType type;
	size_t offset; /* OPTION_FIELD() gives these two.  Without it, the value is */
	size_t size;   /* only checked. */
	bool required;
	OptionNull null;

	/* Bounds of a number, or of a string's bytes or an array's elements */
	int64 min;
	int64 max;				/* 0 for none */
	const char *limit_hint; /* if set, passing "max" raises 54000 and not 22023 */

	const char *const *choices; /* ends with NULL */
	const char *takes;			/* completes "It takes", if the type says too little */

	/* Fills the field in the reader's place.  Returns false for an invalid value. */
	bool (*parse)(const JsonbValue *value, void *field);
} Option;

#define OPTION_FIELD(type, field) offsetof(type, field), sizeof(((type *) NULL)->field)

typedef struct OptionTable
{
	const Option *options; /* at most MAX_OPTIONS, then one with a NULL name */
	const char *object;	   /* what messages call the whole, such as "row" */
	const char *member;	   /* and one of its members, such as "field" */
	const char *example;   /* of the whole */
	bool ignores_unknown;
	const char *unknown_hint; /* for a name that is like none; or NULL to list them */
} OptionTable;

/*
 * Overwrites the fields of *target whose options are given, so the caller first puts
 * the defaults there.  "number" is the object's place in its array, from 1; or 0.
 */
extern void options_read(const OptionTable *table, const JsonbValue *object, int number,
						 void *target);

/* NULL if the table has no such option */
extern const Option *options_find(const OptionTable *table, const JsonbValue *name);

static inline bool
option_is_given(const Option *option, const JsonbValue *value)
{
	return value->type != jbvNull || option->null != NULL_SAYS_NOTHING;
}

#endif /* SKU_STORE_OPTIONS_H */
