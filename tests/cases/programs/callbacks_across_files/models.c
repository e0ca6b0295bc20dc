double integrate(double (*f)(double, const double *), const double *p);

static double weight(double t)
{
    return t * t;
}

double line(double t, const double *p)
{
    return p[0] * t;
}

static double curve(double t, const double *p)
{
    return weight(p[0] * t);
}

double outer(double x)
{
    return integrate(curve, &x) + integrate(line, &x);
}
