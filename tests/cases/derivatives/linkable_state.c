/* Linkable helpers share private state and linkable pointers, which the original sets too. */
#include <math.h>
#include <stdlib.h>

static double coefficients[6];
static int ready;
static unsigned long seed;
double *scratch, **rows;

struct model {
    double gain, *state;
} *model;

void fill_table(void)
{
    for (int i = 0; i < 6; i++)
        coefficients[i] = 1.0 / (i + 1);
    ready = 1;
}

void set_seed(unsigned long s)
{
    seed = s;
}

double draw(void)
{
    seed = seed * 6364136223846793005UL + 1;
    return (seed >> 40) / 16777216.0;
}

void start(int n)
{
    scratch = calloc(n, sizeof *scratch);
    rows = malloc(2 * sizeof *rows);
    rows[0] = scratch;
    rows[1] = scratch + n / 2;
    model = malloc(sizeof *model);
    model->state = rows[1];
}

void stop(void)
{
    free(scratch);
    free(rows);
    free(model);
}

void top(const double *x, double *y)
{
    if (!ready)
        fill_table();
    set_seed(3);
    start(8);
    model->gain = x[0] * x[7];
    for (int i = 0; i < 8; i++)
        rows[i / 4][i % 4] += sin(x[i]) * coefficients[i % 6] * draw();
    for (int i = 0; i < 4; i++)
        y[i] = model->state[i] * model->gain * scratch[i];
    stop();
}
