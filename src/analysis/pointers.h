/* The points-to solver, shared by the files that know statements (pointers.c) and calls (calls.c, blocks.c).
 */
#ifndef ADJOIN_ANALYSIS_POINTERS_H
#define ADJOIN_ANALYSIS_POINTERS_H

#include "analysis/analysis.h"

typedef struct {
    Analysis *analysis;
    Memory *memory;
    Map *objects;            /* for allocating statements and for functions; also the pointer cells and shared
                                expressions seen */
    Map *named;              /* for string literals and file names */
    Map *shared;             /* a function of the source, to the instance used once the budget is spent */
    Map *worth_copying;      /* a function of the source, to itself or NULL */
    Map *instantiated;       /* the set of those that have an instance */
    const CellSet *integers; /* the targets of pointers that were converted to integers */
    const CellSet *files;
    const CellSet **linkable; /* what linkable globals lead to, found on first use in each round */
    long budget;              /* statements that may still be copied into further instances of a function */
    const Type *word;         /* made on first use: see block_element */
} Solver;

/* Finds the instances, and labels every place with its cells and every statement with its moves and effects.
 */
void pointers_solve(Analysis *analysis);

void solver_add_instance(Solver *solver, Function *instance, Function *caller);
Object *solver_object(Solver *solver, void *key, ObjectKind kind, const Type *type);
Object *solver_named_object(Solver *solver, const char *name);
/* Labels an expression, and returns the positions that it points to. */
const CellSet *solver_evaluate(Solver *solver, Expr *expr);
const CellSet *solver_load(Solver *solver, const CellSet *cells);
void solver_point(Solver *solver, const CellSet **pointer, const CellSet *targets);
void solver_store(Solver *solver, const CellSet *cells, const CellSet *targets);
/* For a pointer that moves by a number of bytes, which holds among shadows only if they keep every member. */
void solver_count_in_bytes(Solver *solver, const CellSet *positions);
/* Gives a place new targets. */
void solver_assign(Solver *solver, Expr *place, const CellSet *targets);
void solver_move(Solver *solver, StmtFacts *facts, Expr *target, Expr *source);
void solver_copy(Solver *solver, StmtFacts *facts, const CellSet *to, const CellSet *from, const Type *type);
/* Every cell of a value of this type at these positions. */
const CellSet *solver_cells(Solver *solver, const CellSet *positions, const Type *type);

/* The cells at and beyond these positions, which a routine without source is given. The effects of the
 * routines there, which it may call back, are added to the call's. */
const CellSet *solver_reach(Solver *solver, Stmt *call, const CellSet *positions);
const CellSet *solver_linkable_cells(Solver *solver);

/* How a name starts, in the spelling of a literal, if the statement before the call has just printed it. */
const char *printed_start(const Stmt *call, const Expr *name);
/* Either may be NULL, for a start that is not known. */
bool may_be_same_name(const char *start, const char *other);

long instance_budget(const Function *head);
void solve_call(Solver *solver, Stmt *call);
void solve_block_operation(Solver *solver, const Stmt *call, CallKind kind);
/* Returns the positions of the new block. */
const CellSet *solve_allocation(Solver *solver, Stmt *call, CallKind kind);
/* For a call that frees a block, or hands it over. */
void solve_release(Solver *solver, const Stmt *call, CallKind kind);
/* Every cell of the objects that these positions are in. */
const CellSet *block_cells(const CellSet *positions);

#endif
