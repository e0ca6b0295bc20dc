// adjoin: -jacobian -head 'f(f)/(x[n])'
// adjoin: -hessian -head 'f(f)/(x[n])'
#include <stdlib.h>

double f(int n, const double *x, double **work) // error: 'work' keeps memory that the head allocates
{
    *work = realloc(*work, n * sizeof **work);
    for (int i = 0; i < n; i++)
        (*work)[i] = x[i] * x[i];
    return (*work)[0] * (*work)[n - 1];
}
