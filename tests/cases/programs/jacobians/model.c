#include "model.h"

#include <math.h>
#include <stdlib.h>

double gravity = 9;
int steps_taken, noises;

int fit(int m, int n, const double *x, double *r)
{
    for (int i = 0; i < m; i++) {
        r[i] = 0;
        for (int j = 0; j < n; j++)
            r[i] += sin(x[j] * (i + 1) + j);
    }
    return m + n;
}

double energy(int count, const Body *body, const Model *model, double scale)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        model->scratch[i] = body[i].at[0] * model->weights[2 * i] + body[i].at[1] * model->weights[2 * i + 1];
    for (int i = 0; i < count; i++)
        total += body[i].mass * model->scratch[i];
    return gravity * scale * total;
}

void advance(const int *size, double *u, double rate)
{
    steps_taken++;
    for (int i = 1; i < size[0]; i++)
        u[i] = u[i] * u[i] + rate * u[0];
}

void turn(const float complex *z, float angle, float complex *w)
{
    *w = *z * (2 + angle * I);
}

void noisy(int n, const double *x, double *y)
{
    for (int i = 0; i < n; i++, noises++)
        y[i] = x[i] * (1 + rand() % 1000);
}

void upwind(int n, const double *u, double *f)
{
    for (int i = 0; i < n; i++)
        f[i] = u[i] * (u[i] >= 0 ? u[(i + n - 1) % n] : u[(i + 1) % n]);
}
