/* Blocks with a header in front of their reals are cloned, cleared and grown whole. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct matrix {
    int rows, columns;
    double *data;
};

struct old {
    int count;
    double at[1];
};

static size_t bytes_of(const struct matrix *m)
{
    return sizeof *m + m->rows * m->columns * sizeof(double);
}

static struct matrix *create(int rows, int columns)
{
    struct matrix *m = malloc(sizeof *m + rows * columns * sizeof(double));
    *m = (struct matrix){rows, columns, (double *)(m + 1)};
    return m;
}

static struct matrix *clone(const struct matrix *m)
{
    struct matrix *c = malloc(bytes_of(m));
    memcpy(c, m, bytes_of(m));
    c->data = (double *)(c + 1);
    return c;
}

void top(const double *x, double *y)
{
    struct matrix *m = create(2, 3);
    for (int i = 0; i < 6; i++)
        m->data[i] = x[i] * x[i + 1];
    struct matrix *c = clone(m);
    m->rows = 4;
    m = realloc(m, bytes_of(m));
    m->data = (double *)(m + 1);
    for (int i = 0; i < 6; i++)
        m->data[i + 6] = sin(c->data[i]) * m->data[5 - i];
    struct old *o = malloc(sizeof *o + 2 * sizeof(double)), *p = malloc(sizeof *o + 2 * sizeof(double));
    double *at = o->at;
    o->count = 3;
    for (int i = 0; i < 3; i++)
        at[i] = m->data[6 + i] * m->data[9 + i];
    memcpy(p, o, sizeof *o + 2 * sizeof(double));
    memset(o, 0, sizeof *o + sizeof(double));
    for (int i = 0; i < 3; i++)
        y[i] = *(p->at + i) + at[i];
    y[3] = x[7];
    free(m);
    free(c);
    free(o);
    free(p);
}
