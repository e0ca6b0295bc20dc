#include "model.h"

#include <math.h>
#include <stdlib.h>

int runs;

/* The workspace is read before it is written, and the history grows by realloc. */
double cost(int n, const double *x, double gain, Shape shape, double *work)
{
    runs++;
    double *history = NULL;
    for (int step = 0; step < 5; step++) {
        history = realloc(history, (step + 1) * sizeof *history);
        history[step] = step ? history[step - 1] : shape.offset;
        for (int i = 0; i < n; i++) {
            work[i] = sin(gain * work[i] + x[i] * history[step]);
            history[step] += shape.slope * work[i] / n;
        }
        gain *= 0.9;
    }
    double total = history[2] * history[4];
    free(history);
    return total;
}

void smooth(int n, const double *x, double *y)
{
    double *u = calloc(n, sizeof *u);
    for (int step = 0; step < 40; step++)
        for (int i = 0; i < n; i++)
            u[i] += 0.1 * (sin(u[(i + 1) % n] * u[(i + n - 1) % n]) + cos(x[i] * u[i]) - u[i]);
    for (int i = 0; i < n; i++)
        y[i] = exp(u[i]);
    free(u);
}
