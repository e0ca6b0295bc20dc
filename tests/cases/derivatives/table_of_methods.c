/* An object whose methods come through a pointer that the caller could change, as in many libraries. */
#include <stdlib.h>

typedef struct {
    void *(*make)(size_t);
    double (*apply)(void *, double);
    void (*release)(void *);
} Methods;

static void *make(size_t length)
{
    return calloc(length, sizeof(double));
}

static double apply(void *state, double value)
{
    double *history = state;
    history[1] = history[0];
    history[0] = value;
    return history[1] * value;
}

static void release(void *state)
{
    free(state);
}

static const Methods delay = {make, apply, release};
const Methods *methods = &delay;

void top(const double *x, double *y)
{
    void *state = methods->make(2);
    for (int i = 0; i < 4; i++)
        y[i] = methods->apply(state, x[i]);
    methods->release(state);
}
