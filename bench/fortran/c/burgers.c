/* Coupled 2-D Burgers equations, explicit upwind scheme. n = grid side, time steps (even).
   x perturbs the initial u = X + Y, then v = X - Y; the boundary stays fixed. y = the final norm.
   sizes: 0 7442 61 32
   sizes: 0 722402 601 32 */
#include <math.h>
#include <stdlib.h>

static void advance(int side, const double *u, const double *v, const double *w, double *next)
{
    const double carry = 0.06, spread = 0.036;
    for (int j = 1; j < side - 1; j++)
        for (int i = 1; i < side - 1; i++) {
            int c = j * side + i;
            double along_x, along_y;
            if (u[c] >= 0)
                along_x = u[c] * (w[c] - w[c - 1]);
            else
                along_x = u[c] * (w[c + 1] - w[c]);
            if (v[c] >= 0)
                along_y = v[c] * (w[c] - w[c - side]);
            else
                along_y = v[c] * (w[c + side] - w[c]);
            double laplacian = w[c - 1] + w[c + 1] + w[c - side] + w[c + side] - 4 * w[c];
            next[c] = w[c] - carry * (along_x + along_y) + spread * laplacian;
        }
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int side = n[0], steps = n[1], cells = side * side;
    double *u1 = (double *)malloc(sizeof(double) * cells);
    double *v1 = (double *)malloc(sizeof(double) * cells);
    double *u2 = (double *)malloc(sizeof(double) * cells);
    double *v2 = (double *)malloc(sizeof(double) * cells);

    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            int c = j * side + i;
            u1[c] = (i + j) / (side - 1.0) + 0.001 * x[c];
            v1[c] = (i - j) / (side - 1.0) + 0.001 * x[cells + c];
            u2[c] = u1[c];
            v2[c] = v1[c];
        }
    for (int t = 0; t < steps; t += 2) {
        advance(side, u1, v1, u1, u2);
        advance(side, u1, v1, v1, v2);
        advance(side, u2, v2, u2, u1);
        advance(side, u2, v2, v2, v1);
    }
    double total = 0;
    for (int c = 0; c < cells; c++)
        total += u1[c] * u1[c] + v1[c] * v1[c];
    y[0] = sqrt(total);

    free(u1);
    free(v1);
    free(u2);
    free(v2);
}
