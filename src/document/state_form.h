/*
 * state_form.h
 *		The two stored forms of a SKU's field "_sku_store".
 *
 *		{"id": "...", "moves": 12, "undecided": 3, "held": 2}
 *		"... 12 3"
 *
 * Numbers that are 0 are left out.  A state with no more than the first three members
 * is always the string.  Most are, and a sale writes its whole document to the WAL.
 */
#ifndef SKU_STORE_STATE_FORM_H
#define SKU_STORE_STATE_FORM_H

#include "document/product.h"

#define IDENTITY_LENGTH 20

/* These take any value.  The identity is not terminated, and NULL if there is none. */
extern const char *state_identity(const JsonbValue *state);
extern int64 state_number(const JsonbValue *value);
extern int64 state_get(const JsonbValue *state, const char *name);

/* An edit goes between these two. */
extern void state_open(JsonbValue *state);
extern void state_close(JsonbValue *state);

extern void state_set(JsonbValue *state, const char *name, int64 number);

#endif /* SKU_STORE_STATE_FORM_H */
