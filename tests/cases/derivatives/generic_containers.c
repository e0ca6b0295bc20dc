/* A stack and a swap that know only the size of their elements. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *data;
    size_t size, count, room;
} stack;

typedef struct {
    double u;
    int tag;
    double v;
} point;

static void push(stack *s, const void *e)
{
    if (s->count == s->room)
        s->data = realloc(s->data, (s->room = 2 * s->room + 1) * s->size);
    memcpy(s->data + s->count++ * s->size, e, s->size);
}

static void pop(stack *s, void *e)
{
    memcpy(e, s->data + --s->count * s->size, s->size);
}

static void *at(stack *s, size_t i)
{
    return s->data + i * s->size;
}

static void swap(void *a, void *b, size_t size)
{
    unsigned char t[32];
    memcpy(t, a, size);
    memcpy(a, b, size);
    memcpy(b, t, size);
}

void top(const double *x, double *y)
{
    stack reals = {.size = sizeof(double)}, points = {.size = sizeof(point)}, ints = {.size = sizeof(int)};
    for (int i = 0; i < 8; i++) {
        double s = sin(x[i]);
        push(&reals, &s);
        push(&points, &(point){x[i], i, s * s});
        push(&ints, &i);
    }
    swap(at(&reals, 1), at(&reals, 6), sizeof(double));
    swap(at(&points, 0), at(&points, 7), sizeof(point));
    for (int i = 0; i < 4; i++) {
        double r;
        point p;
        int k;
        pop(&reals, &r);
        pop(&points, &p);
        pop(&ints, &k);
        y[i] = r * p.u + p.v * p.tag * *(double *)at(&reals, i) + x[k];
    }
    free(reals.data);
    free(points.data);
    free(ints.data);
}
