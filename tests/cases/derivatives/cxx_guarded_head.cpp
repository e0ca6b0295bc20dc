// An extern "C" head that may throw, and so has a facade.
static double root(const double &x)
{
    if (x < 0)
        throw x;
    double u = x;
    while (u * u - x > 1e-13 || x - u * u > 1e-13)
        u = (u + x / u) / 2;
    return u;
}

extern "C" void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++)
        y[i] = root(x[i]) * x[i + 4];
}
