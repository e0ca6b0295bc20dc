#include "library.h"

/* No extent is known here, and none is needed. */
void described(int n, const double *x, double *y)
{
    spread(n, product(n, x, x[0]), y);
    y[0] *= y[1];
}
