/* What the parts share: which values differ between lanes (variation.c), whether the trips may run together
 * (independence.c), whether that pays (profit.c), and the rewriting (staging.c, promotion.c, strips.c). */
#ifndef ADJOIN_OPTIMISE_LANES_NEST_H
#define ADJOIN_OPTIMISE_LANES_NEST_H

#include "analysis/analysis.h"
#include "analysis/coverage.h"

enum { LANES = 16 };

/* A loop, or a forward loop and its backward one, which must lay out their records alike. */
typedef struct {
    const Analysis *analysis;
    List *loops;
    Map *inner;           /* the set of variables that they declare */
    Map *varying;         /* the set of registers that differ between lanes */
    Map *own;             /* the set of arrays, and pointers to blocks, that each trip has to itself */
    Map *popped;          /* each push, to the type in which its value comes back */
    Map *vectorisable;    /* inner loop to itself if it would be, else to NULL; nests share it */
    const char *obstacle; /* the first one found, in words */
    double speedup;
} Nest;

void find_variation(Nest *nest);
void note_obstacle(Nest *nest, const char *obstacle);
bool is_varying(const Nest *nest, const Expr *expr);
bool is_own_place(const Nest *nest, const Expr *place);
/* Whether a statement runs once for each lane, with all that is inside it, rather than once for them all. */
bool runs_per_lane(const Nest *nest, const Stmt *stmt);
/* A call of libm that must give exactly what the original gets, and so can't be a vector call. */
bool has_exact_call(const Stmt *stmt);

void check_independence(Nest *nest, const Stmt *loop);
double lanes_speedup(const Nest *nest);

/* Where a load that differs between lanes can be made once, ahead of some inner loops. */
typedef struct {
    const Stmt *before; /* the outermost of them; NULL if there is no such place */
    const Stmt *along;  /* the one that it moves with; may be NULL */
} Stage;

/* One of a nest's loops, with what find_stage has learnt of it. It starts with no more than the loop. */
typedef struct {
    const Stmt *loop;
    const CellSet *writes;
    Map *scopes; /* inner loop to LoopScope */
} Stages;

/* `around` are the loops between the nest's own and a statement that runs on every trip of them. */
Stage find_stage(const Nest *nest, Stages *stages, const List *around, const Expr *load);
/* Whether neighbouring lanes reach neighbouring elements. */
bool is_side_by_side(const Nest *nest, const Stmt *loop, const Expr *place);
void stage_loads(Nest *nest, Stmt *loop);
void promote_elements(const Nest *nest, const Stmt *loop);

/* Emits what takes the place of one of the nest's loops. */
void emit_strips(Nest *nest, Builder *at, Stmt *loop);

#endif
