// adjoin: -nbdirsmax 2 -head 'f(y)/(z)'
// says: declare that variable as pairs of reals
void f(const double _Complex *z, double *y)
{
    const double *parts = (const double *)z;
    *y = parts[0] * parts[1]; // error: both as complex numbers and as reals
}
