/* Floats and doubles share a block and a union. tolerance: 2e-3 */
#include <math.h>
#include <stdlib.h>

typedef struct {
    int is_single;

    union {
        float f;
        double d;
    };
} number;

static double get(const number *n)
{
    return n->is_single ? n->f : n->d;
}

static void copy(number *to, const number *from)
{
    if ((to->is_single = from->is_single))
        to->f = from->f;
    else
        to->d = from->d;
}

static void set(void *to, int is_single, int i, double v)
{
    if (is_single)
        ((float *)to)[i] = v;
    else
        ((double *)to)[i] = v;
}

void top(const double *x, double *y)
{
    double *d = malloc(4 * (sizeof(double) + sizeof(float)));
    float *f = (float *)(d + 4);
    number n[4], t;
    for (int i = 0; i < 8; i++)
        set(i % 2 ? (void *)f : (void *)d, i % 2, i / 2, sin(x[i]));
    for (int i = 0; i < 4; i++)
        if ((n[i].is_single = i % 2))
            n[i].f = f[i] * d[i];
        else
            n[i].d = d[i] + f[i];
    copy(&t, &n[0]);
    copy(&n[0], &n[1]);
    copy(&n[1], &t);
    for (int i = 0; i < 4; i++)
        y[i] = get(&n[i]) * get(&t);
    free(d);
}
