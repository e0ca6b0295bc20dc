/* Passive memory that derivatives read, and that is then overwritten, refilled by a helper or reallocated; a
 * number that is also a branch's condition; a subscript made from a real of the same trip. */
#include <math.h>
#include <stdlib.h>

static void refill(double *weights, int count, int step)
{
    for (int i = 0; i < count; i++)
        weights[i] = 1.0 / (1 + i + step);
}

void top(const double *x, double *y)
{
    int count[2] = {2, 3}, k = x[0] > 5;
    double scaled = count[k] * x[1];
    if (count[k])
        scaled *= x[2];
    count[k] = 0;
    y[0] = scaled + count[0];

    double *grown = NULL, sum = 0;
    for (int n = 1; n < 9; n++) {
        grown = realloc(grown, n * 100 * sizeof *grown);
        grown[n - 1] = n;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                sum += grown[i] * x[j];
    }
    free(grown);
    y[1] = sum;

    double weights[8], products = 0;
    for (int step = 0; step < 5; step++) {
        refill(weights, 8 - k, step);
        for (int i = 0; i < 8 - k; i++)
            for (int j = 0; j < 8 - k; j++)
                products += weights[i] * x[i] * x[j];
    }
    y[2] = products;

    double place[8], looked_up = 0;
    for (int i = 0; i < 8; i++) {
        place[i] = 2 * x[i];
        looked_up += exp(x[i]) * x[(int)place[i]];
    }
    y[3] = looked_up * place[3];
}
