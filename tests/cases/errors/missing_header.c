// adjoin: -tangent
#include "absent.h" // error: absent.h

void f(double x, double *y)
{
    *y = x;
}
