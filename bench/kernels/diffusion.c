/* Nonlinear diffusion in a cube, between two buffers that swap. n = side, steps. x = the initial field.
 * sizes: 0 4096 16 10
 * sizes: 0 1000000 100 10
 */
#include <stdlib.h>
#include <string.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    (void)p;
    int side = n[0], plane = side * side, cells = side * plane;
    double *now = malloc(cells * sizeof(double));
    double *next = malloc(cells * sizeof(double));
    memcpy(now, x, cells * sizeof(double));
    memcpy(next, x, cells * sizeof(double));
    for (int t = 0; t < n[1]; t++) {
        for (int k = 1; k < side - 1; k++)
            for (int j = 1; j < side - 1; j++)
                for (int i = 1; i < side - 1; i++) {
                    int c = k * plane + j * side + i;
                    double around = now[c - 1] + now[c + 1] + now[c - side] + now[c + side] + now[c - plane] +
                                    now[c + plane];
                    next[c] = now[c] + 0.1 * (1 + now[c] * now[c]) * (around - 6 * now[c]);
                }
        double *spare = now;
        now = next;
        next = spare;
    }
    double total = 0;
    for (int c = 0; c < cells; c++)
        total += now[c] * now[c];
    *y = total;
    free(now);
    free(next);
}
