/* The digamma function psi, in each precision. digamma.inc has the method. */
#include "adjoin.h"

#include <float.h>
#include <math.h>

/* Each START is where the first term left out of the series, 3.05 / x^18, falls below the rounding error. */
#define REAL double
#define NAMED(name) name
#define START 10
#include "digamma.inc"

#define REAL long double
#define NAMED(name) name##l
#define START (LDBL_MANT_DIG <= 64 ? 16 : 100)
#include "digamma.inc"

float adjoin_digammaf(float x)
{
    return (float)adjoin_digamma(x);
}
