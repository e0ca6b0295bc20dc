#include "expect.h"
static int logged;

void log_value(const char *what, double value)
{
    logged += *what == 's' && value > 0;
}

void log_array(const double *values, int n)
{
    logged += n == 1 && *values > 0;
}

void report(double *values, int n)
{
    logged += n == 1 && *values == 486;
}

double forcing(int step)
{
    return step + 1;
}

void fill(double *table, int n)
{
    while (n--)
        table[n] = 1.5;
}

int converged(double residual)
{
    return residual < 0;
}

void run_b(FILE *in, FILE *out, const double *x, double *xb, double *y, double *yb);

int main(void)
{
    FILE *in = tmpfile(), *out = tmpfile();
    fputs("2 3", in);
    rewind(in);
    double x[2] = {2, 3}, xb[2] = {0}, y, yb = 1;
    run_b(in, out, x, xb, &y, &yb);
    EXPECT_NEAR(xb[0], 243);
    EXPECT_NEAR(xb[1], 324);
    EXPECT(logged == 5);
    fclose(in);
    fclose(out);
}
