/* Inheritance by a first member, with a table of methods, and an intrusive list. */
#include <stddef.h>
#include <stdlib.h>

struct shape;

struct methods {
    double (*area)(const struct shape *);
    void (*grow)(struct shape *, double);
};

struct hook {
    struct hook *next;
};

struct shape {
    const struct methods *methods;
    double density;
    struct hook hook;
};

struct disc {
    struct shape base;
    double radius;
};

struct box {
    struct shape base;
    int copies;
    double side[2];
};

static double disc_area(const struct shape *s)
{
    const struct disc *d = (const struct disc *)s;
    return 3 * d->radius * d->radius;
}

static void disc_grow(struct shape *s, double f)
{
    ((struct disc *)s)->radius *= f;
}

static double box_area(const struct shape *s)
{
    const struct box *b = (const void *)s;
    return b->copies * b->side[0] * b->side[1];
}

static void box_grow(struct shape *s, double f)
{
    ((struct box *)s)->side[1] += f * s->density;
}
const struct methods disc_methods = {disc_area, disc_grow}, box_methods = {box_area, box_grow};

void top(const double *x, double *y)
{
    struct disc d = {{&disc_methods, x[0], {NULL}}, x[1]};
    struct box *b = malloc(sizeof *b);
    *b = (struct box){{&box_methods, x[2], {&d.base.hook}}, 2, {x[3], x[4]}};
    int k = 0;
    for (struct hook *h = &b->base.hook; h; h = h->next) {
        struct shape *s = (struct shape *)((char *)h - offsetof(struct shape, hook));
        y[k++] = s->methods->area(s) * s->density;
        s->methods->grow(s, x[5 + k / 2]);
        y[k++] = s->methods->area(s) * x[7];
    }
    free(b);
}
