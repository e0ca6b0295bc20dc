/* A tangent that is not visibly linear, for an array whose extent is an argument. */
static void square(int n, double u[n])
{
    for (int i = 0; i < n; i++)
        u[i] *= u[i];
}

void square_d(int n, double u[n], double ud[n])
{
    for (int i = 0; i < n; i++)
        if (ud[i] != 0)
            ud[i] *= 2 * u[i];
    square(n, u);
}

void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++)
        y[i] = x[i] + x[i + 4];
    square(4, y);
}
