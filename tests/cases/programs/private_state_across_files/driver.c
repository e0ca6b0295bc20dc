#include "expect.h"
void fill(int n);
void seed(unsigned value);
double noise(void), cost(double x);
void cost_b(double x, double *xb, double costb);

int main(void)
{
    double xb;
    fill(3);
    seed(5);
    EXPECT_NEAR(cost(2), 121);
    cost_b(2, &xb, 1);
    EXPECT_NEAR(xb, 90);
    EXPECT_NEAR(noise(), 9);
}
