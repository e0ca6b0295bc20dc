#include "expect.h"
double filter_b(double x, double *xb, double filterb), filter_d(double x, double xd, double *filter);

int main(void)
{
    const double slopes[] = {1, 8, 22};
    for (int i = 0; i < 3; i++) {
        double xb, y;
        EXPECT_NEAR(filter_d(2, 1, &y), slopes[i]);
        EXPECT_NEAR(filter_b(2, &xb, 1), y);
        EXPECT_NEAR(xb, slopes[i]);
    }
}
