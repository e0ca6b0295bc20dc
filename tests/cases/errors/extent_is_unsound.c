// adjoin: -jacobian -head 'f(y[size])/(x[n])'
// adjoin: -jacobian -head 'f(y[*m])/(x[n])'
// adjoin: -reverse -head 'f(y[n +])/(x[n])'
// adjoin: -reverse -head 'f(y[x])/(x[n])'
// adjoin: -reverse -head 'f(y[n / 0])/(x[n])'
void f(int n, int *m, const double *x, double *y) // error: in the extent [
{
    *m = n;
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[0];
}
