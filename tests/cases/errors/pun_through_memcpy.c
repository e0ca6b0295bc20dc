// adjoin: -tangent -head 'f(f)/(x)'
#include <stdint.h>
#include <string.h>

double f(double x)
{
    uint64_t bits;
    double t;
    memcpy(&bits, &x, sizeof x);
    bits ^= 1ULL << 63; // error: type pun
    memcpy(&t, &bits, sizeof t);
    return t * x;
}
