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
    Map *mirrors; /* backward statement to forward statement */
    Map *twins;   /* parameter of the linearised function to that of the backward sweep */
    const Values *values;
} Sweeps;

/* The Sweeps of each active instance, callees first. */
List *transpose(const Analysis *analysis, Shadows *shadows);

#endif
