/* C calls Fortran through BIND(C), with a structure, and by the old convention of a trailing underscore. */
#include "expect.h"

void model_b(const double *x, double *xb, double *y, double *yb);

int main(void)
{
    double x[] = {2, 3, 4}, xb[3] = {0}, y, yb = 1;
    model_b(x, xb, &y, &yb);
    EXPECT_NEAR(xb[0], 150);
    EXPECT_NEAR(xb[1], 24);
    EXPECT_NEAR(xb[2], 32);
    return 0;
}
