// adjoin: -reverse -differences -head 'top(top)/(x)'
// adjoin: -tangent -differences -head 'top(top)/(x)'
double weigh(const double *values); // error: 'values', whose extent is not known

double top(const double *x)
{
    return weigh(x);
}
