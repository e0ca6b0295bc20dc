/* What the parts of the vectoriser share: the decisions (vectorise.c), the tests for overlap (overlap.c) and
 * the buffers (buffers.c). */
#ifndef ADJOIN_OPTIMISE_VECTORISER_H
#define ADJOIN_OPTIMISE_VECTORISER_H

#include "optimise/accesses.h"

typedef struct {
    Stmt *loop;
    LoopScope scope;
    List *accesses;
    List *reductions;   /* of Var */
    List *buffered;     /* the regular accesses whose increments go through a buffer */
    List *staged;       /* the irregular ones that are gathered into a buffer, or scattered from one */
    List *ranges;       /* of addresses to test */
    List *tests;        /* pairs of ranges that must be apart */
    List *distinct;     /* pairs of pointers to whole blocks, which must differ */
    List *library_math; /* of Expr */
} Vectoriser;

/* `may_differ`: whether the last digits of the result are free to change. */
bool can_vectorise(const Expr *expr, bool may_differ);

/* Asks for a test that two accesses are apart; false if there can be none. */
bool add_overlap_test(const Vectoriser *vectoriser, const Access *a, const Access *b);
/* Returns the condition that all the tests pass, for a loop that is entered. */
Expr *emit_overlap_tests(const Vectoriser *vectoriser, Builder *at);

/* Whether the addresses of the irregular accesses can be computed by loops of their own. */
bool can_stage(const Vectoriser *vectoriser);
/* Makes the increments of an access add to a new variable instead. */
Var *redirect_increments(Builder *at, const Access *access);
/* Unless it `is_sure` that the loop reaches the element, this touches it only if it gains something. */
void emit_increment(Builder *at, const Access *access, Expr *address, Expr *amount, bool is_sure);
/* Declares the end of the at most `length` trips from `start` on. */
Var *emit_stretch_end(Builder *at, const Stmt *loop, Var *start, int length);
/* Emits the loop a buffer's length at a time, between the loops that fill and empty the buffers. */
void emit_buffered(const Vectoriser *vectoriser, Builder *at);

#endif
