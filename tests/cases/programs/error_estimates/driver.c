#include "expect.h"

#include <float.h>
#include <string.h>

#define WIDE
#define algorithms wide_algorithms
#include "algorithms.c"

double side_errsingle(double x, double *error), stable_side_errsingle(double x, double *error);
double side_errinput(double x, double *error), stable_side_errinput(double x, double *error);
double side_errown(double x, double *error);
void clock_and_square_err(float x, double *y, double *error);
void algorithms_err(const float *x, float *y, double *error);

double root_only(double adjoint, double value, const char *name)
{
    return strcmp(name, "root") == 0 ? adjoint * value : 0;
}

static void expect_error(double (*estimate)(double, double *), double value, double wanted)
{
    double error = 9;
    EXPECT(fabs(estimate(1.5, &error) - value) < 1e-9);
    EXPECT(fabs(error / wanted - 1) < 2e-7);
}

/* Over many nearby inputs, the estimate bounds each true error, and is within 100 times of the largest. */
static void check_algorithms(void)
{
    double largest[6] = {0}, estimated[6] = {0};
    for (int trial = 0; trial < 500; trial++) {
        float x[8], y[6];
        double wide_x[8], wide_y[6], error[6];
        for (int i = 0; i < 8; i++)
            wide_x[i] = x[i] = (float)(0.6 + 0.1 * i + 1e-5 * sin(trial * (i + 1.0)));
        algorithms_err(x, y, error);
        wide_algorithms(wide_x, wide_y);
        for (int i = 0; i < 6; i++) {
            EXPECT(fabs(y[i] - wide_y[i]) <= error[i]);
            largest[i] = fmax(largest[i], fabs(y[i] - wide_y[i]));
            estimated[i] = fmax(estimated[i], error[i]);
        }
    }
    for (int i = 0; i < 6; i++)
        EXPECT(estimated[i] < 100 * largest[i]);
}

int main(void)
{
    expect_error(side_errsingle, 0.8228756555, 3.787158e-07);
    expect_error(stable_side_errsingle, 0.6666666667, 1.951500e-07);
    expect_error(side_errinput, 0.8228756555, 6.889822e-09);
    expect_error(stable_side_errinput, 0.6666666667, 3.555556e-09);
    expect_error(side_errown, 0.8228756555, -0.8038126);
    double y[2], error[2];
    clock_and_square_err(3, y, error);
    EXPECT(y[0] == 4 && y[1] == 9);
    EXPECT(error[0] == 10 * FLT_EPSILON && error[1] == 18 * FLT_EPSILON + 9 * DBL_EPSILON);
    check_algorithms();
}
