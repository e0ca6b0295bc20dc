/* Generators with static state, the library's too, are not run again by the backward sweep. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static uint64_t state;

static double uniform(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (state >> 11) * 0x1p-53;
}

static double by_bits(void)
{
    uniform();

    union {
        uint64_t u;
        double d;
    } v = {state >> 12 | 0x3ffULL << 52};

    return v.d - 1;
}

void top(const double *x, double *y)
{
    state = 88172645463325252ULL;
    srand(7);
    srand48(3);
    for (int i = 0; i < 4; i++) {
        double s = x[i];
        for (int k = 0; k < 5; k++) {
            s *= 1 + 0.1 * x[rand() % 8] * uniform();
            if (rand() & 1)
                s += sin(s * drand48()) * by_bits();
        }
        y[i] = s;
    }
}
