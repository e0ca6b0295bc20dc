#include "expect.h"

double fixed_d(double x, double xd, double *fixed);
void fixed_b(double x, double *xb, double fixedb);
double fixed_at_one(void);
void tune(double slope);
void tuned_b(double x, double *xb, double tunedb);

int main(void)
{
    double value = 0, xb = 0;
    EXPECT_NEAR(fixed_d(1, 1, &value), 4);
    EXPECT_NEAR(value, fixed_at_one());
    fixed_b(2, &xb, 1);
    EXPECT_NEAR(xb, 6);

    tune(7);
    tuned_b(2, &xb, 1);
    EXPECT_NEAR(xb, 7);
    return 0;
}
