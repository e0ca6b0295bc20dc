/* The recursive call is the last thing that the routine does, and so the first in its backward sweep. */
static void squash(double *u, int depth)
{
    u[depth] *= u[depth + 1];
    if (depth > 0)
        squash(u, depth - 1);
}

void top(const double *x, double *y)
{
    double u[5] = {x[0], x[1], x[2], x[3], x[4]};
    squash(u, 3);
    for (int i = 0; i < 4; i++)
        y[i] = u[i];
}
