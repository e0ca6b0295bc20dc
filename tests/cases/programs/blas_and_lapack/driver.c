/* Tangents against differences, adjoints against tangents, and two directions against one. */
#include "expect.h"
#include "model.h"

#include <string.h>

void model_d(int, int, int, int, const double *x, const double *xd, double *y, double *yd);
void model_b(int, int, int, int, const double *x, double *xb, double *y, double *yb);
void model_dv(int, int, int, int, const double *x, double (*xd)[2], double *y, double (*yd)[2]);
void model_bv(int, int, int, int, const double *x, double (*xb)[2], double *y, double (*yb)[2]);

enum { OUTPUTS = 3 * ROOM };

static double x[LENGTH], direction[LENGTH], weights[LENGTH];
static int variant, routine, options, n, failures;

static void compare(double got, double wanted, double tolerance, const char *what)
{
    if (!(fabs(got - wanted) <= tolerance * (1 + fabs(wanted))) && failures++ < 40)
        fprintf(stderr, "%s of routine %d, variant %d, options %d, n = %d: %.12g, not %.12g\n", what, routine,
                variant, options, n, got, wanted);
}

static double dot(const double *a, const double *b, int step, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i * step];
    return sum;
}

static double value_at(double step)
{
    static double moved[LENGTH], y[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        moved[i] = x[i] + step * direction[i];
    model(variant == SINGLE_PRECISION ? EVERY_OPERAND : variant, routine, options, n, moved, y);
    return dot(weights, y, 1, OUTPUTS);
}

static void check(void)
{
    static double y[LENGTH], yd[LENGTH], xb[LENGTH], yb[LENGTH], in[LENGTH][2], out[LENGTH][2];
    double rounding = variant == SINGLE_PRECISION ? 1e-4 : 1e-11;
    model_d(variant, routine, options, n, x, direction, y, yd);
    double slope = dot(weights, yd, 1, OUTPUTS);
    compare(slope, (value_at(1e-6) - value_at(-1e-6)) / 2e-6, fmax(rounding, 1e-6), "the tangent");

    memset(xb, 0, sizeof xb);
    memcpy(yb, weights, sizeof yb);
    model_b(variant, routine, options, n, x, xb, y, yb);
    compare(dot(direction, xb, 1, LENGTH), slope, rounding, "the adjoint");

    for (int i = 0; i < LENGTH; i++) {
        in[i][0] = weights[i];
        in[i][1] = direction[i];
    }
    model_dv(variant, routine, options, n, x, in, y, out);
    compare(dot(weights, (double *)out + 1, 2, OUTPUTS), slope, rounding, "the second tangent");

    for (int i = 0; i < LENGTH; i++) {
        in[i][0] = in[i][1] = 0;
        out[i][0] = direction[i];
        out[i][1] = weights[i];
    }
    model_bv(variant, routine, options, n, x, in, y, out);
    compare(dot(direction, (double *)in + 1, 2, LENGTH), slope, rounding, "the second adjoint");
}

int main(void)
{
    static const int sizes[] = {1, 4, LARGEST};
    for (int i = 0; i < LENGTH; i++) {
        x[i] = sin(1.0 + i * i) / 5;
        direction[i] = cos(2.0 + i * i);
        weights[i] = sin(3.0 * i * i + 0.5);
    }
    for (routine = 0; routine < ROUTINES; routine++)
        for (variant = 0; variant < VARIANTS; variant++)
            for (options = 0; options < OPTIONS; options++)
                for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
                    n = sizes[i];
                    check();
                }
    EXPECT(failures == 0);
    return 0;
}
