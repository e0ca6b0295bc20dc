/* Strings beside reals, in records that are cast to their base, with the library's passive state in use. */
/* also with repeated sweeps */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <errno.h>
#include <time.h>

struct base {
    char name[12];
    int kind;
};

struct parameter {
    struct base base;
    double value;
};

static struct base *find(struct base **all, const char *name)
{
    while (strcmp((*all)->name, name) != 0)
        all++;
    return *all;
}

void top(const double *x, double *y)
{
    struct base *all[4];
    clock_t start = clock();
    errno = 0;
    for (int i = 0; i < 4; i++) {
        struct parameter *p = malloc(sizeof *p);
        p->value = x[i] * x[i + 4];
        all[i] = &p->base;
        snprintf(p->base.name, sizeof p->base.name, "p%d", i);
        p->base.kind = i;
    }
    strcpy(all[2]->name, "gain");
    char *copy = strdup(all[1]->name);
    y[0] = ((struct parameter *)find(all, "gain"))->value;
    y[1] = log(((struct parameter *)find(all, copy))->value);
    if (errno || clock() < start || getenv("NO_SUCH_VARIABLE"))
        perror(copy);
    y[2] = y[0] * strlen(copy) * abs(-2);
    y[3] = y[1] * div(7, 2).quot;
    free(copy);
    for (int i = 0; i < 4; i++)
        free(all[i]);
}
