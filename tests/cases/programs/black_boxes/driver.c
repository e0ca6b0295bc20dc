#include "expect.h"

enum { N = 3 };

void top(int n, const double *x, double *y);
void top_d(int n, const double *x, const double *xd, double *y, double *yd);
void top_b(int n, const double *x, double *xb, double *y, double *yb);
void described_d(int n, const double *x, const double *xd, double *y, double *yd);
void ad_described(int n, const double *x, double *xb, double *y, double *yb);
void described_dv(int n, const double *x, const double (*xd)[2], double *y, double (*yd)[2]);
void described_bv(int n, const double *x, double (*xb)[2], double *y, double (*yb)[2]);

static const double x[N] = {0.9, 1.2, 1.1};

static void check_supplied(void)
{
    double y, yd, yb = 1, xb[N] = {0};
    top_b(N, x, xb, &y, &yb);
    for (int i = 0; i < N; i++) {
        double moved[N] = {x[0], x[1], x[2]}, xd[N] = {0}, above, below;
        moved[i] += 1e-6;
        top(N, moved, &above);
        moved[i] -= 2e-6;
        top(N, moved, &below);
        xd[i] = 1;
        top_d(N, x, xd, &y, &yd);
        EXPECT(fabs(yd - (above - below) / 2e-6) < 1e-6);
        EXPECT_NEAR(xb[i], yd);
    }
}

/* The first result is twice the square of the product of the inputs. */
static void check_described(void)
{
    double slope = 4 * x[0] * x[1] * x[1] * x[2] * x[2];
    double y[N], yd[N] = {7, 7, 7}, yb[N] = {1}, xb[N] = {0};
    described_d(N, x, (double[N]){1}, y, yd);
    EXPECT_NEAR(yd[0], slope);
    ad_described(N, x, xb, y, yb);
    EXPECT_NEAR(xb[0], slope);
    double ydv[N][2], ybv[N][2] = {{1, 2}}, xbv[N][2] = {{0}};
    described_dv(N, x, (const double[N][2]){{1, 2}}, y, ydv);
    EXPECT_NEAR(ydv[0][1], 2 * slope);
    described_bv(N, x, xbv, y, ybv);
    EXPECT_NEAR(xbv[0][1], 2 * slope);
}

int main(void)
{
    check_supplied();
    check_described();
}
