// adjoin: -hessian -head 'f(y[n])/(x[n])'
// adjoin: -hessian-vector -head 'f(y[n])/(x[n])'
// says: list a single dependent
#include <stdlib.h>

void f(int n, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[0] * rand(); // error: would run 'f' several times
}
