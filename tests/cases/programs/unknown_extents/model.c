#include <string.h>

struct solver {
    int n;
    double *work;
    double gain;
};

void relax(int n, int steps, const double *x, double *work, double *y)
{
    double *from = steps % 2 ? work : y, *to = steps % 2 ? y : work;
    memcpy(from, x, n * sizeof *x);
    while (steps--) {
        for (int i = 0; i < n; i++)
            to[i] = from[i] * from[i];
        double *t = from;
        from = to;
        to = t;
    }
}

void consume(int n, double *x, double *y)
{
    *y = 0;
    for (int i = 0; i < n; i++) {
        x[i] *= x[i];
        *y += x[i];
    }
}

void accumulate(int n, const double *x, double *work, double *y)
{
    for (int i = 0; i < n; i++)
        work[i / 2] += x[i] * x[i];
    *y = work[0] * work[2];
}

void held(struct solver *s, const double *x, double *y)
{
    for (int i = 0; i < s->n; i++)
        s->work[i] = s->gain * x[i];
    *y = s->work[0] * s->work[s->n - 1] * s->work[s->n];
}

void rows(int n, double **a, double *y)
{
    *y = 0;
    for (int i = 0; i < n; i++) {
        a[i][0] *= a[i][1];
        *y += a[i][0];
    }
}
