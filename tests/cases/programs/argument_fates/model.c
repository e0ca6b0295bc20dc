void independent(double x, double *y)
{
    *y = x * x;
}

void listed_twice(double x, double *y)
{
    *y = x * x;
}

void partly_written(const double *x, double *y)
{
    y[1] = x[0] * x[1];
}

void updated(double *u)
{
    *u = *u * *u;
}

void with_workspace(int n, const double *x, double *work, double *y)
{
    for (int i = 0; i < n; i++)
        work[i] = x[i] * x[i];
    *y = work[0] * work[n - 1];
}
