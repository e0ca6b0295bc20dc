/* Code that visits what the head's caller can see: every element at a position, beside its shadow. */
#ifndef ADJOIN_DIFF_CURSOR_H
#define ADJOIN_DIFF_CURSOR_H

#include "diff/shadows.h"

/* A primal place and its shadow, and where the code for them goes. */
typedef struct {
    Shadows *shadows;
    Builder at;
    Expr *primal, *shadow;
} Cursor;

/* The number of elements that a parameter is declared with, as a new expression; NULL if it is not. */
Expr *shape_extent(const Var *parameter);
/* Whether a cursor can reach all of a cell when the head is called. */
bool has_known_extent(const Cell *cell);
/* A global pointer that the head sets may dangle until it does. */
bool is_behind_changing_global(const Object *object);

/* Opens the loops and tests that reach every element at the position of such a cell. */
void cursor_reach(Cursor *cursor, const Cell *position);
/* Goes from a pointer that is described, or leads to one element, to each of its elements. */
void cursor_enter(Cursor *cursor);
/* The same from an array of constant size, and from a bare pointer with a count or a shape. For these four,
 * the shadow may be NULL. */
void cursor_enter_declared(Cursor *cursor);
void cursor_enter_array(Cursor *cursor, Expr *count);
void cursor_enter_shaped(Cursor *cursor, const List *extents);

#endif
