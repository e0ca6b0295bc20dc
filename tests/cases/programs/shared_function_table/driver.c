#include "expect.h"

extern struct law {
    double gain;
    double (*f)(double);
} laws[2];

void apply_b(double x, double *xb, double applyb);

int main(void)
{
    double xb;
    laws[0].f = laws[1].f;
    laws[0].gain = 2;
    apply_b(2, &xb, 1);
    EXPECT_NEAR(xb, 24);
}
