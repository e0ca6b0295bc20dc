/* Records sorted by qsort and found by bsearch, and an array of pointers sorted by what they lead to. */
/* also to second order: b_d */
#include <math.h>
#include <stdlib.h>

struct item {
    int id;
    double key;
    char label[5];
    double value[2];
};

static int by_key(const void *a, const void *b)
{
    const struct item *p = a, *q = b;
    return (p->key > q->key) - (p->key < q->key);
}

static int by_id(const void *a, const void *b)
{
    return ((const struct item *)a)->id - ((const struct item *)b)->id;
}

static int by_target(const void *a, const void *b)
{
    double p = **(const double *const *)a, q = **(const double *const *)b;
    return p < q ? -1 : p > q;
}

static const double *keys;

static int by_index(const void *a, const void *b)
{
    return keys[*(const int *)a] < keys[*(const int *)b] ? -1 : 1;
}

void top(const double *x, double *y)
{
    struct item items[8];
    const double *order[8];
    int index[8];
    for (int i = 0; i < 8; i++) {
        items[i] = (struct item){7 - i, x[i] * x[i], "item", {sin(x[i]), x[7 - i]}};
        order[i] = &x[i];
        index[i] = i;
    }
    qsort(items, 8, sizeof items[0], by_key);
    y[0] = items[1].key * items[2].value[0] + items[6].value[1];
    qsort(items, 8, sizeof items[0], by_id);
    struct item wanted = {.id = 3}, *found = bsearch(&wanted, items, 8, sizeof *items, by_id);
    if (found)
        found->key *= y[0];
    y[1] = items[3].key * found->value[1];
    qsort(order, 8, sizeof *order, by_target);
    y[2] = *order[0] * *order[5];
    keys = x;
    qsort(index, 8, sizeof(int), by_index);
    y[3] = x[index[2]] / x[index[7]];
}
