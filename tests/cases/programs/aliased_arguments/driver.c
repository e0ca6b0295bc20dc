#include "expect.h"

#include <signal.h>

void dot_b(int n, const double *a, double *ab, const double *b, double *bb, double *y, double *yb);
void smooth_d(int n, const double *x, const double *xd, double *y, double *yd);
void rotate_d(const double *x, const double *xd, double *y, double *yd);
void scalar_d(const double *x, const double *xd, double *y, double *yd);
typedef void Smooth(int n, const double *x, double *xb, double *y, double *yb);
typedef void Fixed(const double *x, double *xb, double *y, double *yb);
Smooth smooth_b, smooth_bV;
Fixed scalar_b, rotate_b;

enum { N = 37 };

static void end_well(int signal_number)
{
    _Exit(signal_number != SIGABRT);
}

static void check_in_place(void)
{
    double x[N], xb[N];
    for (int i = 0; i < N; i++)
        x[i] = i + 2, xb[i] = 3;
    smooth_b(N, x, xb, x, xb);
    for (int i = 0; i < N; i++) {
        EXPECT_NEAR(xb[i], 6 * (i + 2));
    }
    x[0] = 2, xb[0] = 1;
    scalar_b(x, xb, x, xb);
    EXPECT_NEAR(xb[0], 32);
    x[0] = 2, x[1] = 3, xb[0] = 1, xb[1] = 10;
    rotate_b(x, xb, x, xb);
    EXPECT_NEAR(xb[0], 93);
    EXPECT_NEAR(xb[1], 122);
}

int main(void)
{
    double x[N], xb[N] = {0}, y, yb = 1;
    for (int i = 0; i < N; i++)
        x[i] = i;
    dot_b(N, x, xb, x, xb, &y, &yb);
    for (int i = 0; i < N; i++)
        EXPECT_NEAR(xb[i], 2 * (N - 1 - i));
    for (int i = 0; i < N; i++)
        xb[i] = 1;
    smooth_d(N, x, xb, x, xb);
    EXPECT_NEAR(xb[5], 10);
    x[0] = 2, xb[0] = 1;
    scalar_d(x, xb, x, xb);
    EXPECT_NEAR(xb[0], 32);
    x[0] = 2, x[1] = 3, xb[0] = 0, xb[1] = 1;
    rotate_d(x, xb, x, xb);
    EXPECT_NEAR(xb[1], 12);
    check_in_place();

    /* With the value delivered, a call in place is stopped. */
    signal(SIGABRT, end_well);
    smooth_bV(N, x, xb, x, xb);
    return EXIT_FAILURE;
}
