#include "expect.h"

enum { SIZE = 3, INPUTS = 2 + SIZE * SIZE, RESULTS = 5 };

void identities_b(const double *x, double *xb, int n, double *y, double *yb);

static void check(const double *x)
{
    for (int result = 0; result < RESULTS; result++) {
        double xb[INPUTS] = {0}, y[RESULTS], yb[RESULTS] = {0};
        yb[result] = 1;
        identities_b(x, xb, SIZE, y, yb);
        EXPECT_NEAR(y[result], x[0] * x[1]);
        for (int i = 0; i < INPUTS; i++)
            EXPECT_NEAR(xb[i], i < 2 ? x[1 - i] : 0);
    }
}

int main(void)
{
    check((double[]){2, 3, 0.5, 2, -1, 1.5, 0.25, 1, -0.75, 1, 2});
    /* On diagonal matrices, Eigen's reflections and iterations do nothing. */
    check((double[]){2, 3, 1, 0, 0, 0, 2, 0, 0, 0, 3});
    return 0;
}
