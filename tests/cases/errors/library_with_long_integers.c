// adjoin: -reverse -head 'f(f)/(x)'
double cblas_dnrm2(long n, const double *x, long step);

double f(const double *x)
{
    return cblas_dnrm2(3, x, 1); // error: integers of 4 bytes
}
