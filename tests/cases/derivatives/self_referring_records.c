/* A record points into itself, is copied with its pointer, and has a small buffer in place of the heap. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double *data;
    int count, room;
    double small[2];
} vector;

static void start(vector *v)
{
    *v = (vector){v->small, 0, 2, {0}};
}

static void push(vector *v, double e)
{
    if (v->count == v->room) {
        double *more = malloc((v->room *= 2) * sizeof *more);
        memcpy(more, v->data, v->count * sizeof *more);
        if (v->data != v->small)
            free(v->data);
        v->data = more;
    }
    v->data[v->count++] = e;
}

struct link {
    struct link *next;
    double v;
};

void top(const double *x, double *y)
{
    vector a, b;
    start(&a);
    start(&b);
    for (int i = 0; i < 8; i++)
        push(i < 2 ? &b : &a, x[i] * (a.count ? cos(a.data[a.count - 1]) : 1));
    vector c = b;
    c.data[0] *= a.data[5];
    y[0] = b.small[0];
    y[1] = c.small[0] * a.small[1];
    struct link last = {NULL, x[0]}, middle = {&last, x[1]}, first = {&middle, x[2]};
    y[2] = first.v;
    first = *first.next;
    y[2] *= first.v;
    first = *first.next;
    y[3] = first.v * a.data[3];
    free(a.data);
}
