/* Parallel loops: a stencil in time, gathers, reductions of each kind, private variables and atomics.
 * also on threads; also in many directions */
/* also with repeated sweeps */
#include <math.h>

enum { N = 60, ROWS = 12 };

static double bend(double v, double c)
{
    double r = v;
    for (int k = 0; k < 2; k++)
        r = r < 1.1 ? sin(r * c) + v : r * 0.5;
    return r;
}

static void diffuse(int n, double c, const double *u, double *v)
{
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++) // explains: run at different times
        v[i] = u[i] + 0.1 * c * (u[i - 1] * u[i + 1] - u[i]);
}

void top(const double *x, double *y)
{
    double u[N], v[N], bins[3] = {0, 0, 0}, grid[ROWS][5], work[4], t, last = 0;
    int next[N], i, hits = 0;
#pragma omp parallel for private(t) schedule(dynamic)
    for (i = 0; i < N; i++) {
        t = x[i % 8];
        u[i] = v[i] = bend(t, x[0]) + 0.01 * i;
        next[i] = i * 7 % 11;
    }
    for (int step = 0; step < 2; step++) {
        diffuse(N, x[1], u, v);
        diffuse(N, x[2], v, u);
    }
    double sum = 0, product = 1, peak = -1, shared = 0;
#pragma omp parallel for reduction(+ : sum, hits) num_threads(3) if (x[0] > 0.5)
    for (i = N - 1; i >= 0; i -= 2) {
        sum += u[next[i]] * v[i] * x[3];
        hits += next[i] > 3;
    }
#pragma omp parallel for reduction(* : product) reduction(max : peak) reduction(+ : bins[0 : 3])             \
    lastprivate(last)
    for (i = 0; i < N; i++) {
        product *= 1 + 0.01 * u[i];
        peak = fmax(peak, v[i]);
        last = u[i] * v[i];
        bins[next[i] % 3] += last;
    }
#pragma omp parallel for collapse(2) private(work)
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < 5; column++) {
            for (int k = 0; k < 4; k++)
                work[k] = u[row + k] * x[column];
            grid[row][column] = work[0] * work[3] + sin(work[next[row] % 4]);
        }
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++) {
        double dot = 0;
        for (int column = 0; column < 5; column++)
            dot += grid[row][column] * x[column + 2];
#pragma omp atomic
        bins[row % 3] += dot * dot;
#pragma omp critical
        shared += dot;
    }
    y[0] = sum / hits;
    y[1] = product * peak;
    y[2] = 1e-3 * (bins[0] - bins[1] * last + bins[2]);
    y[3] = shared;
}
