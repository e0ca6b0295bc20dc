/* A marked loop of a derivative, on its way to threads. */
#ifndef ADJOIN_PARALLEL_TRIPS_H
#define ADJOIN_PARALLEL_TRIPS_H

#include "analysis/affine.h"
#include "analysis/analysis.h"
#include "diff/request.h"
#include "ir/openmp.h"

typedef enum { USE_ADDS, USE_READS, USE_SETS } UseKind; /* as runtime/adjoin.h numbers them */

/* What keeps the trips from colliding. */
typedef enum {
    REMEDY_NONE,
    REMEDY_COLOURS,  /* parts that may meet run at different times */
    REMEDY_BLOCK,    /* each part adds to a copy of the range */
    REMEDY_DEFERRED, /* each part adds to pages of its own */
    REMEDY_ATOMIC,
} Remedy;

/* The elements that an access runs through: `start + step * trip`, and from there along each inner loop. */
typedef struct {
    Expr *base; /* a bare pointer that is known before the loop */
    Polynomial *index, *start, *step;
    List *slopes, *counts; /* of Polynomial */
    bool has_gaps;
} Form;

/* An access to memory that other trips can reach. */
typedef struct {
    UseKind kind;
    Stmt *stmt;
    const Expr *place;
    List *loops; /* between the marked loop and it; NULL in a callee */
    bool is_conditional;
    bool is_suspect;  /* the source's directive does not vouch for it */
    bool may_defer;   /* no other loop comes to its statement */
    bool may_change;  /* its function is written anew */
    const Stmt *nest; /* the outermost loop or call around it within the trip; may be NULL */
    Form *form;       /* NULL if it has none */
    Remedy remedy;
    Var *note, *block_start;
} Use;

typedef struct {
    Stmt *loop;
    Function *function;
    const Request *request;
    Map *calls; /* derivative, to one more than the number of its calls */
    LoopScope scope;
    List *uses;   /* in order */
    List *sums;   /* of Var: registers that the trips add to */
    List *flags;  /* of Stmt: stores to integer registers that no trip reads */
    List *guards; /* of Stmt: calls that zero derivatives on first sight */
    List *callees;
    const CellSet *written; /* by library calls */
    bool pushes, pops, allocates;
    int how;          /* for adjoin_fork */
    bool is_coloured; /* it is, or the loop that reads its tape part by part */
    const char *obstacle;
} Trips;

/* The first obstacle is kept. */
#define OBSTRUCT(trips, ...)                                                                                 \
    ((trips)->obstacle = (trips)->obstacle ? (trips)->obstacle : arena_format(__VA_ARGS__))

/* These need the function's values, and change nothing in it. */
void find_uses(Trips *trips);
Form *form_of(const Trips *trips, const Use *use);
bool is_fixed_load(const Trips *trips, const Expr *place);
void choose_remedies(Trips *trips);
/* A serial loop that makes the calls in `guards`; NULL if they depend on what the trips do. */
Stmt *guarding_loop(const Trips *trips);

Expr *polynomial_expr(const Polynomial *polynomial);
/* Appends the loop in its parallel form. `site` numbers it for the runtime. */
void emit_parts(Builder *outer, const Trips *trips, int site);

#endif
