// adjoin: -tangent -head 'f(y)/(x)'
#include <stdint.h>

typedef union {
    double real;
    uint64_t bits;
} word;

static void flip(word *w)
{
    w->bits ^= 1ULL << 63; // error: type pun
}

static uint64_t bits_of(const word *w)
{
    return w->bits;
}

void f(const double *x, double *y)
{
    word a, b;
    a.real = x[0];
    if (x[0] < 0)
        flip(&a);
    b.bits = bits_of(&a);
    *y = b.real;
}
