/* Bit-fields beside reals steer the computation and are overwritten. */
#include <math.h>

struct cell {
    unsigned wet : 1, level : 3;
    signed step : 4;
    double depth;
    _Bool seen;
};

void top(const double *x, double *y)
{
    struct cell c[4];
    for (int i = 0; i < 4; i++)
        c[i] = (struct cell){x[i] > 1, i, -i, x[i + 4], 0};
    for (int k = 0; k < 9; k++) {
        struct cell *p = &c[k % 4];
        p->depth = p->wet ? sin(p->depth) * p->level : p->depth * x[p->level] + p->step;
        p->wet ^= 1;
        p->level += 3;
        p->step++;
        p->seen = !p->seen;
    }
    for (int i = 0; i < 4; i++)
        y[i] = c[i].depth * (c[i].seen + 1);
}
