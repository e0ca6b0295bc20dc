/* What the files that lower regions share. */
#ifndef ADJOIN_PARALLEL_REGIONS_H
#define ADJOIN_PARALLEL_REGIONS_H

#include "analysis/analysis.h"
#include "ir/openmp.h"

/* The statements that a block may run, and the instances that it may call. */
typedef struct {
    List *statements, *functions;
} Reach;

/* With `enters_regions` false, it leaves out what is inside further regions. */
Reach reach_of(const Analysis *analysis, const Block *block, bool enters_regions);
/* The set of objects that those statements declare or allocate anew. */
Map *objects_made(const Analysis *analysis, const Reach *reach);

/* Whether a loop mentions a variable only to add to it. */
bool is_sum_in(const Stmt *loop, const Var *var);
/* Gives a loop's body a variable of its own in the place of this one. `length` is for an array that needs
 * one. */
void redeclare_in(Stmt *loop, Var *var, const Expr *length);

/* Whether all the threads of a team must come to a statement together. */
bool is_collective(const Stmt *stmt);
/* Whether it calls omp_get_thread_num or omp_get_num_threads. */
bool asks_identity(const Stmt *stmt);

/* Stand for a thread's number and the size of its team, until a construct is split. */
typedef struct {
    Var *thread, *size;
} Identity;

/* Why a construct can't be split; NULL if it can. `*where` may be moved to the cause. */
const char *unsplittable(const Stmt *construct, Span *where);
/* Appends the construct as a series of loops over threads, one for each stretch between two barriers. */
void split_construct(Builder *at, Stmt *construct, const List *request, Identity identity, int threads_each);

#endif
