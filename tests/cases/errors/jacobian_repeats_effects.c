// adjoin: -jacobian -tangent -head 'f(y[n])/(x[n])'
#include <stdio.h>

void f(int n, const double *x, double *y)
{
    int c = getchar(); // error: forward mode would run 'f' several times
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[0] * c;
}
