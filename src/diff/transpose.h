/* Transposes the linear statements of a tangent, which gives the backward sweep; the rest is the forward
 * sweep.
 *
 *     yd = a * bd + cd;          bb += a * yb;  cb += yb;  yb = 0;
 *
 * The backward sweep still speaks of the forward sweep's values (here, a), as they were at the statement that
 * it mirrors. Making those available is the storage planner's job.
 */
#ifndef ADJOIN_DIFF_TRANSPOSE_H
#define ADJOIN_DIFF_TRANSPOSE_H

#include "diff/shadows.h"

typedef struct {
    Function *forward;
    /* Takes the forward sweep's parameters, each adjoint of a value by address, and then the result's seed.
     */
    Function *backward;
    Var *seed;  /* may be NULL */
    Map *twins; /* parameter of the linearised function to that of the backward sweep */
    Map *all;   /* linearised function to Sweeps */
    bool is_done;

    /* These last as long as the pool that was current for `transpose`. */
    Map *mirrors; /* backward statement to forward statement */
    const Values *values;
} Sweeps;

/* The Sweeps of each active instance, callees first, with the backward sweeps still empty. */
List *declare_sweeps(const Analysis *analysis, Shadows *shadows);
/* Splits one instance. They are taken in that order. */
void transpose(const Analysis *analysis, Sweeps *sweeps);

#endif
