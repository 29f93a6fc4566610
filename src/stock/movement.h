/*
 * movement.h
 *		The rules by which stock moves.  Nothing here touches a table.
 */
#ifndef SKU_STORE_MOVEMENT_H
#define SKU_STORE_MOVEMENT_H

#include "stock/lines.h"

typedef enum MovementKind
{
	MOVE_SELL,
	MOVE_RESTOCK,
	MOVE_GIVE_BACK, /* a restock that must not fail: it stops at MAX_STOCK */
	MOVE_SET
} MovementKind;

#define EXPECT_ANY_STOCK (-2)

/* What to do with a line's quantity. */
typedef struct Movement
{
	MovementKind kind;
	int64 expected; /* for MOVE_SET: the stock to find, or EXPECT_ANY_STOCK */
} Movement;

/* Each fills in the line's answer.  Applying tells whether the product changed. */
extern void movement_judge(Movement movement, const JsonbValue *product, Line *line);
extern bool movement_apply(Movement movement, JsonbValue *product, Line *line);

#endif /* SKU_STORE_MOVEMENT_H */
