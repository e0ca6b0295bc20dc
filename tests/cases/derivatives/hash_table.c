/* A chained hash table of void pointers, a ring of nodes, and a visitor. also as a Hessian */
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct slot {
    const char *key;
    void *value;
    struct slot *next;
};

static void **lookup(struct slot **table, const char *key)
{
    unsigned h = 0;
    for (const char *c = key; *c; c++)
        h = h * 31 + *c;
    struct slot **s = &table[h % 2];
    while (*s && strcmp((*s)->key, key))
        s = &(*s)->next;
    if (!*s) {
        *s = calloc(1, sizeof **s);
        (*s)->key = key;
    }
    return &(*s)->value;
}

static void each(struct slot **table, void (*visit)(struct slot *, void *), void *data)
{
    for (int i = 0; i < 2; i++)
        for (struct slot *s = table[i], *n; s; s = n)
            n = s->next, visit(s, data);
}

static void add(struct slot *s, void *total)
{
    if (*s->key != 'n')
        *(double *)total += sin(*(double *)s->value);
}

static void drop(struct slot *s, void *unused)
{
    (void)unused;
    free(s->value);
    free(s);
}

struct ring {
    struct ring *previous, *next;
    double v;
};

void top(const double *x, double *y)
{
    struct slot *table[2] = {NULL};
    static const char *names[] = {"a", "bb", "c"};
    int *count = *lookup(table, "n") = calloc(1, sizeof(int));
    for (int i = 0; i < 8; i++) {
        void **v = lookup(table, names[i % 3]);
        if (!*v)
            *(double *)(*v = malloc(sizeof(double))) = 1;
        *(double *)*v *= x[i];
        ++*count;
    }
    y[0] = 0;
    each(table, add, y);
    y[1] = *(double *)*lookup(table, "bb") * *(int *)*lookup(table, "n");
    each(table, drop, NULL);
    struct ring r[5], *p = r;
    for (int i = 0; i < 5; i++)
        r[i] = (struct ring){r + (i + 4) % 5, r + (i + 1) % 5, x[i]};
    for (; p->next != p; p = p->next->next) {
        p->next->v *= cos(p->v);
        p->previous->next = p->next;
        p->next->previous = p->previous;
    }
    y[2] = p->v;
    y[3] = r[2].v * (p - r);
}
