#include "expect.h"
extern double gainb, gainb0;
void f_b(double x, double *xb, double *y, double *yb);

int main(void)
{
    double xb, y, yb = 1;
    f_b(2, &xb, &y, &yb);
    EXPECT_NEAR(xb, 720);
    EXPECT_NEAR(gainb0, 270);
    EXPECT_NEAR(gainb, 5);
}
