static int calls;

int call_count(void)
{
    return calls;
}

static double weight(int i)
{
    return i ? 2 : 1;
}

double integrate(double (*f)(double, const double *), const double *p)
{
    double s = 0;
    calls++;
    for (int i = 0; i < 2; i++)
        s += weight(i) * f(i + 1, p);
    return s;
}
