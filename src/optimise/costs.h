/* The one cost model: rough times, in units of one scalar addition, on a processor with wide vectors. */
#ifndef ADJOIN_OPTIMISE_COSTS_H
#define ADJOIN_OPTIMISE_COSTS_H

#include "ir/stmt.h"

enum {
    COST_OF_DIVIDING = 6, /* or of a square root */
    COST_OF_LIBRARY_CALL = 30,
    COST_OF_SCATTERED_ELEMENT = 1, /* moved to or from a vector by itself */
    COST_OF_SUMMING_LANES = 8,
};

#define VECTOR_SPEEDUP 6.0
#define SHORT_LOOP_SPEEDUP 1.5 /* of a vector loop whose trips shrink to none, as in a triangle */
#define OVERLAP_SPEEDUP 1.6    /* of scalar work that does not wait for the work before it */
#define WORTHWHILE_SPEEDUP 1.2 /* less does not repay a second copy of the code */

/* Arithmetic on reals, loads and stores. A loop counts for each guessed trip. */
double block_cost(const Block *block);

#endif
