/* Explicit time steps of nonlinear diffusion: every cell is overwritten on every step. */
/* also to second order: b_d d_b b_b */
enum { CELLS = 8, STEPS = 6 };

void top(const double *x, double *y)
{
    double u[CELLS], next[CELLS];
    for (int i = 0; i < CELLS; i++)
        u[i] = x[i];
    for (int step = 0; step < STEPS; step++) {
        for (int i = 1; i < CELLS - 1; i++)
            next[i] = u[i] + 0.1 * u[i] * (u[i - 1] - 2 * u[i] + u[i + 1]);
        for (int i = 1; i < CELLS - 1; i++)
            u[i] = next[i];
    }
    for (int i = 0; i < 4; i++)
        y[i] = u[i] * u[i + 4];
}
