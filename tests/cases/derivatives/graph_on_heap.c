/* Shortest paths with a binary heap of records, over adjacency lists that grow. */
#include <math.h>
#include <stdlib.h>

typedef struct vertex {
    struct edge *edges;
    int degree;
    double distance;
    _Bool done;
} vertex;

struct edge {
    vertex *to;
    double length;
};

typedef struct {
    double key;
    vertex *v;
} entry;

static void join(vertex *a, vertex *b, double length)
{
    a->edges = realloc(a->edges, ++a->degree * sizeof *a->edges);
    a->edges[a->degree - 1] = (struct edge){b, length};
}

static void push(entry *h, int *n, entry e)
{
    int i = (*n)++;
    for (; i && h[(i - 1) / 2].key > e.key; i = (i - 1) / 2)
        h[i] = h[(i - 1) / 2];
    h[i] = e;
}

static entry pop(entry *h, int *n)
{
    entry first = h[0], e = h[--*n];
    int i = 0;
    for (int c; (c = 2 * i + 1) < *n; i = c) {
        c += c + 1 < *n && h[c + 1].key < h[c].key;
        if (h[c].key >= e.key)
            break;
        h[i] = h[c];
    }
    h[i] = e;
    return first;
}

void top(const double *x, double *y)
{
    vertex *g = calloc(5, sizeof *g);
    entry heap[16];
    int n = 0;
    for (int i = 0; i < 5; i++)
        g[i].distance = INFINITY;
    for (int i = 0; i < 8; i++)
        join(g + i / 2, g + (i / 2 + 1 + i % 2) % 5, exp(x[i]));
    push(heap, &n, (entry){0, g});
    while (n) {
        entry e = pop(heap, &n);
        if (e.v->done)
            continue;
        e.v->done = 1;
        e.v->distance = e.key;
        for (struct edge *k = e.v->edges; k && k < e.v->edges + e.v->degree; k++)
            push(heap, &n, (entry){e.key + k->length, k->to});
    }
    for (int i = 0; i < 4; i++)
        y[i] = g[i + 1].distance * g[i + 1].distance;
    for (int i = 0; i < 5; i++)
        free(g[i].edges);
    free(g);
}
