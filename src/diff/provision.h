/* Sees to it that the pointers and owners which a head's caller has set have shadows that match them. */
#ifndef ADJOIN_DIFF_PROVISION_H
#define ADJOIN_DIFF_PROVISION_H

#include "diff/entry.h"

void provide_shadows(const Signature *signature, const Analysis *analysis, Shadows *shadows,
                     const List *terminals, const Boundary *boundary);

/* Whether the reverse routine must carry this owner's adjoint over from one block to another. */
bool needs_handover(const Signature *signature, const Terminal *owner);
bool can_hand_over(const Terminal *owner);
void emit_handover(const Signature *signature, Shadows *shadows, const Terminal *owner,
                   const Boundary *boundary);

/* What these two files share. The pointers are described, or lead to one element. */
Expr *bounds_differ(const Expr *a, const Expr *b);
/* Allocates `place` as zeros of this type, with the bounds of `model`. */
void emit_allocate_like(Builder *at, const Expr *place, const Type *type, const Expr *model);
/* Stops the program, and asks that the terminal's shadow be allocated or associated like its primal. */
void emit_mismatch(Builder *at, Shadows *shadows, const Terminal *terminal, const char *when);

#endif
