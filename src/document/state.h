/*
 * state.h
 *		What a SKU keeps beside its stock, in its field "_sku_store".
 *
 * A SKU gets the field when its stock first moves, or it is ordered or renamed.  These
 * take valid products.  The functions that edit one open it in place.
 */
#ifndef SKU_STORE_STATE_H
#define SKU_STORE_STATE_H

#include "document/product.h"
#include "document/units.h"

/* A SKU's identity is random, and begins with its product's. */
#define IDENTITY_LENGTH 20
#define PRODUCT_IDENTITY_LENGTH 12

extern void sku_units(const Sku *sku, Units *units);
extern char *sku_identity(const Sku *sku);	   /* or NULL */
extern int64 sku_moves(const Sku *sku);		   /* how often its stock has changed */
extern JsonbValue sku_lineage(const Sku *sku); /* its name in the ledger */

/* Sets the stock and the status that follows, and nothing else. */
extern void sku_write_stock(JsonbValue *sku, int32 stock);

extern bool product_has_state(const JsonbValue *product);

/* NULL while none of its SKUs has one. */
extern char *product_identity(const JsonbValue *product);
extern bool identity_fits_id(const char *identity, const JsonbValue *product);
extern bool identity_is_of(const char *identity, const char *product_identity);

/* As product_find_sku().  The identity, unless NULL, counts instead of the code. */
extern int product_find_identity(const JsonbValue *product, const char *identity,
								 const char *sku_id, Sku *sku);

/* The SKU's state, with an identity.  A new one takes after "kin", unless NULL. */
extern JsonbValue *product_edit_state(JsonbValue *product, int index, const char *kin);
extern void product_set_lineage(JsonbValue *product, int index, JsonbValue lineage);
extern void product_set_units(JsonbValue *product, int index, const Units *units);

/* A SKU with promised units that "after", which may be NULL, lacks; or NULL. */
extern const Sku *product_drops_promise(const JsonbValue *before,
										const JsonbValue *after);

/*
 * A seal tells the trigger, which may run on another server, that this document's
 * states were computed from that version of the row.  The trigger takes it off.
 */
extern Jsonb *product_seal(const Jsonb *doc, int64 version);
extern bool product_unseal(JsonbValue *product, int64 version);

extern bool product_differs_only_in_units(const Jsonb *before, const Jsonb *after);
extern Jsonb *product_without_state(Jsonb *doc);

#endif /* SKU_STORE_STATE_H */
