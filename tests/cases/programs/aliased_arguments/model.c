void dot(int n, const double *restrict a, const double *restrict b, double *restrict y)
{
    *y = 0;
    for (int i = 0; i < n; i++)
        *y += a[i] * b[n - 1 - i];
}

void smooth(int n, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[i];
}

void scalar(const double *x, double *y)
{
    *y = *x * *x;
    *y *= *x;
}

void rotate(const double x[2], double y[2])
{
    y[0] = x[0] * x[1];
    y[1] = x[0] * x[1];
}
