static double square(double v)
{
    return v * v;
}

static double cube(double v)
{
    return v * v * v;
}

struct law {
    double gain;
    double (*f)(double);
} laws[2] = {{1, square}, {1, cube}};

double apply(double x)
{
    return laws[0].gain * laws[0].f(x);
}
