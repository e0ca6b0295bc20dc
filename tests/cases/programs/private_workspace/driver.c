#include "expect.h"
void init(int n);
void finish(void);
double cost(const double *x);
void cost_b(const double *x, double *xb, double costb);

int main(void)
{
    for (int n = 2; n < 4; n++) {
        init(n);
        double x[3] = {1, 2, 3}, xb[3] = {0};
        EXPECT_NEAR(cost(x), n == 2 ? 34 : 196);
        cost_b(x, xb, 1);
        cost_b(x, xb, 1);
        EXPECT_NEAR(xb[1], 128);
        finish();
    }
}
