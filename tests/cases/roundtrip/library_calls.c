/* The standard library's functions, constants and macros. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KIND(x) _Generic((x), float: "float", double: "double", default: "other")

static double rest(int count, va_list values)
{
    double sum = 0;
    while (count--)
        sum += va_arg(values, double);
    return sum;
}

static double total(const char *label, ...)
{
    va_list values, again;
    va_start(values, label);
    int count = va_arg(values, int);
    va_copy(again, values);
    va_arg(again, double);
    double sum = rest(count, values) + rest(count - 1, again);
    va_end(again);
    va_end(values);
    return sum + (double)strlen(label);
}

int main(void)
{
    double x = 0.75, sine, cosine;
    double (*function)(double) = cbrt;
    int exponent;
    bool small = x < 1 ? true : false;
    assert(small && x);
    assert(function);
    sincos(x, &sine, &cosine);
    printf("%.12g %.6g %.15Lg %.12g\n", erf(x) + M_PI, erff(0.5f), ceill(x) * expl(x),
           function(x) + sine * cosine);
    printf("%g %ld %d %ld %g\n", frexp(x * 8, &exponent), lround(x), abs(-3), labs(-4L), scalbn(jn(1, x), 2));
    printf("%d %d %d %d %d\n", !!isnan(NAN * x), !!isinf(-HUGE_VAL), !!signbit(-x),
           fpclassify(x) == FP_NORMAL, isless(x, 1.0f));
    printf("%g %Lg %d %lld %g %g\n", DBL_EPSILON, LDBL_MAX, INT_MIN, LLONG_MIN, (double)ULONG_MAX, -INFINITY);
    printf("%d %llu %d\n", SIZE_MAX > 5, (unsigned long long)UINT64_C(7), exponent);
    errno = 0;
    long huge = strtol("99999999999999999999", NULL, 10);
    fprintf(stdout, "%d %d %d\n", errno == ERANGE, huge == LONG_MAX, !!isdigit('7'));
    printf("%g %s %s\n", total("ab", 3, 1.0, 2.0f, x), KIND(1.0f), KIND(x));
    return EXIT_SUCCESS;
}
