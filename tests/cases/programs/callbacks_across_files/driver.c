#include "expect.h"
double line(double t, const double *p);
void integrate_b(double (*f)(double, const double *), const double *p, double *pb, double seed);
void outer_b(double x, double *xb, double seed);
double outer_d(double x, double xd, double *outer);

int main(void)
{
    double p = 3, pb = 0, y;
    integrate_b(line, &p, &pb, 1);
    EXPECT_NEAR(pb, 5);
    outer_b(3, &pb, 1);
    EXPECT_NEAR(pb, 59);
    EXPECT_NEAR(outer_d(3, 1, &y), 59);
}
