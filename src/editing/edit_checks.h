/*
 * edit_checks.h
 *		Refusing an update that is well formed, and still not what was meant.
 */
#ifndef SKU_STORE_EDIT_CHECKS_H
#define SKU_STORE_EDIT_CHECKS_H

#include "table/table.h"
#include "update/update.h"

extern void edit_check_update(const Catalog *catalog, const Update *update);

/* "asked" is what the update made of "before", and "stored" is that normalised. */
extern void edit_check_result(const Update *update, const JsonbValue *before,
							  const JsonbValue *asked, const JsonbValue *stored);

/* The fields that it may change but not create; of FieldPath * */
extern List *edit_misplaced_paths(const Catalog *catalog, const Update *update);
extern void edit_check_created(const Catalog *catalog, const List *misplaced,
							   const JsonbValue *before, const JsonbValue *after);

#endif /* SKU_STORE_EDIT_CHECKS_H */
