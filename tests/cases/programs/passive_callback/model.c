void march(double (*forcing)(double), void (*monitor)(int, const double *), const double *x, double *y)
{
    *y = x[0];
    for (int k = 0; k < 2; k++)
        *y *= forcing(k) * x[1];
    if (monitor)
        monitor(2, y);
}
