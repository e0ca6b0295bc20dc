/* Six algorithms in single precision, stable and unstable. With WIDE, the same in double precision. */
#include <tgmath.h>

#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif

static real small_root(real b, real c)
{
    real square = b * b;
    real discriminant = square - 4 * c;
    real root = sqrt(discriminant);
    return (root - b) / 2;
}

static real variance_in_one_pass(const real *x, int n)
{
    real sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        real value = 100 + x[i];
        sum += value;
        squares += value * value;
    }
    real correction = sum * sum / (real)n;
    return (squares - correction) / (real)n;
}

static real horner(const real *coefficients, int n, real at)
{
    real value = 0;
    for (int i = 0; i < n; i++)
        value = value * at + coefficients[i];
    return value;
}

static real exponential_series(real x)
{
    real term = 1, sum = 1;
    for (int k = 1; k < 40; k++) {
        term *= x / (real)k;
        sum += term;
    }
    return sum;
}

static real logistic_map(real x)
{
    for (int step = 0; step < 12; step++)
        x = 3.875f * x * (1 - x);
    return x;
}

static real harmonic_sum(real offset)
{
    real sum = 0;
    for (int k = 1; k <= 200; k++)
        sum += 1 / (offset + (real)k);
    return sum;
}

void algorithms(const real *x, real *y)
{
    y[0] = small_root(100 * x[0], x[1]);
    y[1] = variance_in_one_pass(x, 8);
    y[2] = horner(x, 7, x[7]);
    y[3] = exponential_series(-8 * x[2]);
    y[4] = logistic_map(x[3] / 2);
    y[5] = harmonic_sum(x[4]);
}
