void square(double x, double *y)
{
    *y = x * x;
}

double product(const double *v)
{
    return v[0] * v[1];
}

void scale(int n, double factor, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = factor * x[i];
}
