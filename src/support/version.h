/*
 * version.h
 *		The library serves only the SQL objects of its own version.
 */
#ifndef SKU_STORE_VERSION_H
#define SKU_STORE_VERSION_H

/*
 * Raises 55000 if the database has another.  The way to a catalog or a term
 * calls it.
 */
extern void version_require(void);

#endif /* SKU_STORE_VERSION_H */
