/* The misfit of a wave in a cube, on three time levels. n = side, steps. p = the first field; x = speeds.
 * sizes: 4096 4096 16 12
 * sizes: 512000 512000 80 12
 */
#include <stdlib.h>

static void advance(int side, const double *speed, const double *before, const double *now, double *next)
{
    for (int k = 1; k < side - 1; k++)
        for (int j = 1; j < side - 1; j++)
            for (int i = 1; i < side - 1; i++) {
                int c = (k * side + j) * side + i;
                double curvature = now[c - 1] + now[c + 1] + now[c - side] + now[c + side] +
                                   now[c - side * side] + now[c + side * side] - 6 * now[c];
                next[c] = 2 * now[c] - before[c] + (0.15 + 0.1 * speed[c]) * curvature;
            }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int cells = n[0] * n[0] * n[0];
    double *before = malloc(cells * sizeof(double));
    double *now = malloc(cells * sizeof(double));
    double *next = malloc(cells * sizeof(double));
    for (int c = 0; c < cells; c++)
        before[c] = now[c] = next[c] = p[c];
    for (int t = 0; t < n[1]; t++) {
        advance(n[0], x, before, now, next);
        double *spare = before;
        before = now;
        now = next;
        next = spare;
    }
    double misfit = 0;
    for (int c = 0; c < cells; c++)
        misfit += (now[c] - 0.5) * (now[c] - 0.5);
    *y = misfit;
    free(before);
    free(now);
    free(next);
}
