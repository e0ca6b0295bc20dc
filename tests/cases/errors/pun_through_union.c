// adjoin: -reverse -head 'f(f)/(x)'
#include <stdint.h>

double f(double x)
{
    union {
        double real;
        uint64_t bits;
    } u = {x};

    u.bits &= ~(1ULL << 63); // error: type pun
    return x + u.real;
}
