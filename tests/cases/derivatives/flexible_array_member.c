/* A vector whose elements follow its header, grown by realloc and cloned by memcpy. */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct vector {
    int length;
    double scale;
    double at[];
};

static struct vector *create(int n)
{
    struct vector *v = malloc(sizeof *v + n * sizeof(double));
    v->length = n;
    v->scale = 1;
    return v;
}

static struct vector *append(struct vector *v, double e)
{
    v = realloc(v, sizeof *v + (v->length + 1) * sizeof v->at[0]);
    v->at[v->length++] = e;
    return v;
}

static struct vector *clone(const struct vector *v)
{
    size_t bytes = offsetof(struct vector, at) + v->length * sizeof(double);
    return memcpy(malloc(bytes), v, bytes);
}

void top(const double *x, double *y)
{
    struct vector *v = create(3);
    for (int i = 0; i < 3; i++)
        v->at[i] = x[i] * x[i + 1];
    v->scale = x[7];
    for (int i = 3; i < 8; i++)
        v = append(v, sin(v->at[i - 3]) * x[i]);
    struct vector *w = clone(v);
    v->at[1] *= v->at[7];
    for (int i = 0; i < 4; i++)
        y[i] = w->scale * w->at[i] * w->at[7 - i] * v->at[i + 4] + v->at[1];
    free(v);
    free(w);
}
