/* One work array of reals is split among callees, with integers of two widths at its end. */
#include <math.h>
#include <stdlib.h>

static void inner(long n, const double *x, double *work, long *iwork, size_t *order, double *y)
{
    for (long i = 0; i < n; i++) {
        work[i] = sin(x[i]);
        iwork[i] = n - 1 - i;
        order[i] = i;
    }
    for (long i = 0; i < n / 2; i++) {
        size_t t = order[i];
        order[i] = order[iwork[i]];
        order[iwork[i]] = t;
        y[i] = work[order[i]] * work[i] * iwork[i];
    }
}

void top(const double *x, double *y)
{
    double *work = malloc(24 * sizeof *work);
    inner(8, x, work, (long *)(work + 8), (size_t *)(work + 16), y);
    free(work);
}
