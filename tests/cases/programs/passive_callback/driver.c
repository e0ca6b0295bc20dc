#include "expect.h"
static int calls;

static double forcing(double t)
{
    calls++;
    return t + 2;
}

static void monitor(int k, const double *y)
{
    calls += k == 2 && *y == 108;
}

void march_b(double (*forcing)(double), void (*monitor)(int, const double *), const double *x, double *xb,
             double *y, double *yb);

int main(void)
{
    double xb[2] = {0}, y, yb = 1;
    march_b(forcing, monitor, (double[]){2, 3}, xb, &y, &yb);
    EXPECT_NEAR(xb[1], 72);
    EXPECT(calls == 3);
}
