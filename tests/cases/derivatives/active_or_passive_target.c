/* One pointer leads now to active data, now to constants, globals or nothing. */
#include <stdlib.h>

static const double defaults[4] = {0.5, 1.5, 2.5, 3.5};
double tuning[4] = {2, 3, 4, 5};

static const double *choose(int k, const double *a)
{
    return k == 0 ? defaults : k == 1 ? a : k == 2 ? tuning : NULL;
}

static double weigh(const double *v, const double *w, double *spare)
{
    double s = 0;
    for (int i = 0; i < 4; i++)
        s += v[i] * (w ? w[i] : 1);
    if (spare)
        *spare = s * s;
    return s;
}

void top(const double *x, double *y)
{
    double junk, kept = 1, *sinks[3] = {&junk, &kept, NULL};
    const double *tables[2] = {defaults, x};
    for (int k = 0; k < 4; k++)
        y[k] = weigh(tables[k % 2], choose(k, x + 4), sinks[k % 3]) * kept * x[k];
}
