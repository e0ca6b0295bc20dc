/* Variadic routines take pointers, records and mixed types, and hand their lists on. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double a, b;
} two;

static double total(const char *kinds, va_list list)
{
    double s = 1;
    for (; *kinds; kinds++)
        switch (*kinds) {
        case 'd':
            s *= va_arg(list, double);
            break;
        case 'i':
            s += va_arg(list, int);
            break;
        case 'p':
            s += sin(*va_arg(list, const double *));
            break;
        case 'L':
            s *= va_arg(list, long double);
            break;
        default: {
            two t = va_arg(list, two);
            s += t.a * t.b;
        }
        }
    return s;
}

static double twice(const char *kinds, ...)
{
    va_list a, b;
    va_start(a, kinds);
    va_copy(b, a);
    double s = total(kinds, a);
    s *= total(kinds, b);
    va_end(a);
    va_end(b);
    return s;
}

static void scale_all(double f, ...)
{
    va_list l;
    va_start(l, f);
    for (double *p; (p = va_arg(l, double *));)
        *p *= f;
    va_end(l);
}

static void note(const char *format, ...)
{
    va_list l;
    va_start(l, format);
    vfprintf(stderr, format, l);
    va_end(l);
}

void top(const double *x, double *y)
{
    y[0] = twice("dip", x[0], 3, x + 1);
    y[1] = twice("Lt", (long double)x[2], (two){x[3], x[4]});
    y[2] = twice("d", 2.0) * x[5];
    y[3] = x[6];
    if (y[0] < 0)
        note("negative: %g\n", y[0]);
    scale_all(x[7], y, y + 3, &y[0], (double *)NULL);
}
