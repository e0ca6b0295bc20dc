// adjoin: -tangent -head 'f(y)/(x)'
#include <stdint.h>

static void swap(void *a, void *b)
{
    uint64_t *p = a, *q = b;
    *p ^= *q; // error: type pun
    *q ^= *p;
    *p ^= *q;
}

void f(const double *x, double *y)
{
    y[0] = x[0];
    y[1] = x[1];
    swap(y, y + 1);
}
