#include "expect.h"
void cost_b(int n, const double *x, double *xb, double costb);

int main(void)
{
    double xb[2] = {0};
    cost_b(1, (double[]){1, 2}, xb, 1);
    EXPECT_NEAR(xb[1], 16);
}
