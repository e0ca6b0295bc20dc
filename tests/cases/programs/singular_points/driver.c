#include "expect.h"
void terms_b(const double *x, double *xb, double *y, double *yb);
void terms_d(const double *x, const double *xd, double *y, double *yd);

enum { TERMS = 12, SMOOTH = 10 };

static const double x[4] = {0, -2, 1, 3};
static const double jacobian[SMOOTH][4] = {{1},       {0, 12},   {[3] = 1}, {[3] = 1}, {[3] = 1},
                                           {[3] = 1}, {[3] = 1}, {[3] = 1}, {[3] = 6}, {[3] = 1}};

int main(void)
{
    double y[TERMS], yd[TERMS];
    for (int i = 0; i < SMOOTH; i++)
        for (int j = 0; j < 4; j++) {
            double xd[4] = {0}, xb[4] = {0}, yb[TERMS] = {0};
            xd[j] = yb[i] = 1;
            terms_d(x, xd, y, yd);
            terms_b(x, xb, y, yb);
            EXPECT_NEAR(yd[i], jacobian[i][j]);
            EXPECT_NEAR(xb[j], jacobian[i][j]);
        }
}
