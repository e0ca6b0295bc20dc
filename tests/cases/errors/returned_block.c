// adjoin: -reverse -head 'f(f)/(x)'
#include <stdlib.h>

double *f(double x)
{
    double *y = malloc(sizeof *y); // error: nowhere to put its seed
    *y = x * x;
    return y;
}
