// adjoin: -reverse -head 'f(f)/(x)'
double integrate(double (*g)(double));
static double gain;

static double g(double t)
{
    return gain * t;
}

double f(double x)
{
    gain = x;
    return x + integrate(g); // error: cannot differentiate 'integrate'
}
