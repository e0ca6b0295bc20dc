/* What the parts of the lineariser share: statements (linearise.c), expressions (tangents.c), blocks of
 * memory (blocks.c), typed allocations (allocations.c) and calls with rules (ruled.c, blends.c). */
#ifndef ADJOIN_DIFF_LINEARISER_H
#define ADJOIN_DIFF_LINEARISER_H

#include "analysis/ruled.h"
#include "diff/linearise.h"

typedef struct {
    const Signature *signature;
    const Activity *activity;
    Shadows *shadows;
    Function *function;
    Map *shadowed; /* the set of the function's variables that have shadows */
    Stmt *origin;  /* the statement being linearised */
} Lineariser;

/* The tangent of a floating expression; NULL if it is zero. Parts that the tangent needs again are moved into
 * temporaries, so `*slot` may change. `result`, if given, will hold its value by the time the tangent is
 * used. */
Expr *emit_tangent(const Lineariser *lineariser, Builder *at, Expr **slot, const Expr *result);
/* Sets the shadow of a real or a pointer, where it has one. NULL is zero. */
void emit_shadow_store(const Lineariser *lineariser, Builder *at, const Expr *place, Expr *shadow);
/* The shadow of a real in memory or a register, or zero where it has none; NULL if it is always zero. */
Expr *shadow_load(const Lineariser *lineariser, const Expr *place);
Var *emit_linear_let(const Lineariser *lineariser, Builder *at, const char *name, Expr *tangent);

/* Copies the shadow of an aggregate; the source may be a constant. */
void emit_aggregate_shadow(const Lineariser *lineariser, Builder *at, const Expr *target, const Expr *source);
/* Emits a library call that works on memory, with what it does to shadows. */
void linearise_block_call(const Lineariser *lineariser, Builder *at, Stmt *call);
/* The same for a call of ir/allocation.h. */
void linearise_allocation(const Lineariser *lineariser, Builder *at, Stmt *call);
/* The same for one of analysis/adopted.h. */
void linearise_adopted_call(const Lineariser *lineariser, Builder *at, Stmt *call);
/* The same for a call that has a rule. */
void linearise_ruled_call(const Lineariser *lineariser, Builder *at, Stmt *call);
/* For the loop that shows which elements of a shadow such a call uses: whether one is needed to clear them or
 * to watch a fixed point, where they start, and one use. The second may move `at` into a test for null. */
bool needs_footprint(const Lineariser *lineariser, const CellSet *cells);
Expr *emit_block_start(const Lineariser *lineariser, Builder *at, const OperandUse *use, const Type *number);
void emit_element_use(const Lineariser *lineariser, Builder *at, Expr *start, Expr *index,
                      const CellSet *cells, bool is_set);
/* Comes after an assignment that has a derivative: see roundings.h. */
void account_for_rounding(const Lineariser *lineariser, Builder *at, const Stmt *stmt);
/* Likewise after the call that starts to watch an array parameter: see clad/terms.h. */
void account_for_array(const Lineariser *lineariser, Builder *at, const Stmt *call);
/* Replaces each OP_TANGENT and OP_IS_VARIED of a statement with what it asks for. */
void answer_inquiries(const Lineariser *lineariser, Builder *at, Stmt *stmt);
/* False where the head's caller allocated the block, since its shadow is then the caller's to free. */
bool frees_own_block(const Stmt *call);

#endif
