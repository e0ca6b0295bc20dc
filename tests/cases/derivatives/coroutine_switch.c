/* A generator resumes inside its loops by a switch, and a solver talks by reverse communication. */
#include <math.h>

struct generator {
    int line, i, j;
    double sum;
};

static int next(struct generator *g, const double *x, double *out)
{
    switch (g->line) {
    case 0:
        for (g->i = 0; g->i < 3; g->i++)
            for (g->j = g->i; g->j < 3; g->j++) {
                g->sum += x[g->i] * x[g->j + 3];
                *out = g->sum;
                g->line = 1;
                return 1;
            case 1:
                g->sum *= cos(*out);
            }
    }
    return 0;
}

static void newton(int *job, double *t, double f)
{
    static double previous, previous_f;
    static int k;
    switch (*job) {
    case 1:
        goto first;
    case 2:
        goto again;
    }
    k = 0;
    *job = 1;
    return;
first:
    previous = *t;
    previous_f = f;
    *t += 0.1;
    *job = 2;
    return;
again: {
    double step = f * (*t - previous) / (f - previous_f);
    previous = *t;
    previous_f = f;
    *t -= step;
}
    if (++k == 3)
        *job = 0;
}

void top(const double *x, double *y)
{
    struct generator g = {0};
    double v = 0;
    y[0] = y[1] = 1;
    for (int k = 0; next(&g, x, &v); k++)
        y[k % 2] *= 1 + sin(v), v *= 0.5;
    int job = 0;
    double t = x[6] + 1, f = 0;
    do {
        newton(&job, &t, f);
        f = t * t - x[7] - 1;
    } while (job);
    y[2] = t;
    y[3] = f + g.sum;
}
