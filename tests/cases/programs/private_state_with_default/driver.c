#include "expect.h"
void init(double value);
void cost_b(double x, double *xb, double costb);

int main(void)
{
    double xb;
    init(3);
    cost_b(2, &xb, 1);
    EXPECT_NEAR(xb, 12);
}
