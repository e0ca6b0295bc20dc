/* Fortran's adjoint in C takes every argument by address, and needs no Fortran to build. */
#include "expect.h"

void trace_b(const int *n, const double *a, double *ab, double *t, double *tb);

int main(void)
{
    double a[] = {1, 2, 3, 4}, ab[4] = {0}, t, tb = 1;
    trace_b(&(int){2}, a, ab, &t, &tb);
    EXPECT_NEAR(ab[0], 2);
    EXPECT_NEAR(ab[1], 6);
    EXPECT_NEAR(ab[2], 4);
    EXPECT_NEAR(ab[3], 8);
    return 0;
}
