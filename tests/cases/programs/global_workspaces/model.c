#include <stdlib.h>
double *work, *block, *all, *half;
int room;

struct {
    double *out;

    struct gain {
        double value;
    } *gain;
} context;

void lazy(int n, const double *x, double *y)
{
    if (!work)
        work = malloc(64 * sizeof *work);
    for (int i = 0; i < n; i++)
        work[i] = x[i] * x[i];
    *y = work[0] * work[n - 1];
}

void grown(int n, const double *x, double *y)
{
    if (n > room)
        block = realloc(block, (room = n) * sizeof *block);
    for (int i = 0; i < n; i++)
        block[i] = x[i] * x[i];
    *y = block[0] * block[n - 1];
}

void carved(int n, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        half[i] = x[i] * x[i];
    all[0] = half[0];
    *y = all[0] * all[63 + n];
}

void through(int n, const double *x, double *y)
{
    struct gain gain = {x[0] * x[0]};
    context.out = y;
    context.gain = &gain;
    context.out[0] = x[n - 1];
    context.gain->value *= x[n - 1];
    context.out[0] *= context.gain->value;
}
