#include "workspaces.h"

#include <string.h>

double gain;
void *shared;

/* Its workspace has no extent, and is read before it is written. */
void accumulated(int n, const double *x, double *work, double *y)
{
    y[0] = y[1] = 0;
    for (int i = 0; i < n; i++) {
        work[i] += x[i];
        y[i % 2] += work[i] * work[i] * work[0];
    }
}

/* The pointers change places, and only the body tells what holds them. */
double swapped(int n, const double *x, void *data)
{
    Buffers *buffers = data;
    for (int i = 0; i < n; i++)
        buffers->now[i] = x[i] * gain;
    double *spare = buffers->before;
    buffers->before = buffers->now;
    buffers->now = spare;
    for (int i = 0; i < n; i++)
        buffers->now[i] = buffers->before[i] * x[0];
    return buffers->now[n - 1];
}

double squared(const double *x, Series *series)
{
    series->total = 0;
    for (int i = 0; i < 2; i++) {
        series->terms[i] = x[i] * gain;
        series->total += series->terms[i];
    }
    return series->total * series->terms[1];
}

/* Stores to the structure are logged, which must not cost it its extent. */
double through_global(const double *x)
{
    Buffers *buffers = shared;
    buffers->scale *= x[0];
    buffers->now[buffers->calls++] += x[1];
    return buffers->scale * buffers->now[0];
}

static Point scaled(Point a, double factor)
{
    return (Point){a.x * factor, a.y * factor};
}

Point product(Point a)
{
    return scaled(a, a.y);
}

void copied(const Point *a, Point *b)
{
    memcpy(b, a, sizeof *b);
    b->x *= b->y;
}
