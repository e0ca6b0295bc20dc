#include "expect.h"
typedef void Primal(int n, const double *x, double *y);
typedef void Tangent(int n, const double *x, const double *xd, double *y, double *yd);
typedef void Adjoint(int n, const double *x, double *xb, double *y, double *yb);
Primal lazy, grown, through, carved;
Tangent lazy_d, grown_d, through_d, carved_d;
Adjoint lazy_b, grown_b, through_b, carved_b;
extern double *all, *half;

static void check(Primal *primal, Tangent *tangent, Adjoint *adjoint)
{
    for (int n = 2; n < 64; n *= 3) {
        double x[64] = {2}, xd[64] = {0}, y, yd = 1;
        x[n - 1] = 3;
        primal(n, x, &y);
        adjoint(n, x, xd, &y, &yd);
        EXPECT_NEAR(xd[0], 36);
        EXPECT_NEAR(xd[n - 1], 24);
        tangent(n, x, xd, &y, &yd);
        EXPECT_NEAR(yd, 36 * 36 + 24 * 24);
    }
}

int main(void)
{
    double storage[128];
    all = storage;
    half = storage + 64;
    check(lazy, lazy_d, lazy_b);
    check(grown, grown_d, grown_b);
    check(through, through_d, through_b);
    check(carved, carved_d, carved_b);
}
