/*
 * call.h
 *		Arguments and results of the functions that SQL calls.
 */
#ifndef SKU_STORE_CALL_H
#define SKU_STORE_CALL_H

#include "fmgr.h"

/* A NULL is the caller's mistake (22004), where STRICT would hide it. */
extern void call_require_arg(FunctionCallInfo fcinfo, int argno, const char *name);

/* The argument as a C string, or NULL. */
extern char *call_optional_text(FunctionCallInfo fcinfo, int argno);

/* Whether the session has the settings with which every dump begins. */
extern bool call_is_restoring(void);

/* Returns the only row of a function declared SETOF ... ROWS 1. */
extern Datum call_return_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls);

#endif /* SKU_STORE_CALL_H */
