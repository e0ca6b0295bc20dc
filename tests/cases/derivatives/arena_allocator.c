/* A pool of bytes hands out reals, integers and records, and is reset and used again. */
#include <math.h>
#include <stdlib.h>

typedef struct {
    unsigned char *base;
    size_t used;
} arena;

struct link {
    struct link *next;
    int count;
    double value;
};

static void *take(arena *a, size_t bytes)
{
    void *p = a->base + a->used;
    a->used += (bytes + 15) & ~(size_t)15;
    return p;
}

void top(const double *x, double *y)
{
    arena a = {malloc(1024), 0};
    for (int round = 0; round < 2; round++) {
        a.used = 0;
        if (round)
            take(&a, 24);
        int *index = take(&a, 8 * sizeof *index);
        double *v = take(&a, 8 * sizeof *v);
        struct link *head = NULL;
        for (int i = 0; i < 8; i++) {
            index[i] = (3 * i + round) % 8;
            v[i] = x[i] * x[index[i]];
        }
        for (int i = 0; i < 4; i++) {
            struct link *l = take(&a, sizeof *l);
            l->next = head;
            l->count = i + 1;
            l->value = sin(v[index[i]]);
            head = l;
        }
        double p = 1;
        for (; head; head = head->next)
            p *= head->value + head->count;
        y[2 * round] = p;
        y[2 * round + 1] = v[index[5]] * v[2];
    }
    free(a.base);
}
