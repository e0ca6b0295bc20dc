/* COMMON blocks: their shadows, and the structures that C sees them as. */
#ifndef ADJOIN_LOWER_LANGUAGES_BLOCKS_H
#define ADJOIN_LOWER_LANGUAGES_BLOCKS_H

#include "lower/link.h"

/* Puts the shadows of each block's members, in order, in a block of their own. */
void make_shadow_blocks(const LinkInput *input);

/* What C calls it. */
const char *block_symbol(const SharedBlock *block);

typedef struct {
    Map *made;   /* a SharedBlock to its Var, and a member to its Field */
    List *order; /* of Var */
} Structures;

Structures *structures_new(void);
/* A variable, named by block_symbol, that has the members' initial values and no file. */
Var *structure_of(const Structures *structures, const SharedBlock *block);
/* An ExprVisitor, over Structures, that turns a member of a block into a field. */
void use_structure(Expr **slot, void *structures);

#endif
