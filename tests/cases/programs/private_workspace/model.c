#include <stdlib.h>
static double *work;
static int size;

static struct {
    double *u;
    double gain;
} state;

void init(int n)
{
    size = n;
    work = malloc(n * sizeof *work);
    state.u = calloc(n, sizeof *state.u);
    state.gain = 2;
}

void finish(void)
{
    free(work);
    free(state.u);
}

double cost(const double *x)
{
    double s = 0;
    for (int i = 0; i < size; i++) {
        work[i] = x[i] * x[i];
        state.u[i] = state.gain * work[i];
    }
    for (int i = 0; i < size; i++)
        s += work[i] * state.u[i];
    return s;
}
