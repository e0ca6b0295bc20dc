/* Globals that start out pointing to each other, a returned static buffer, and a global context. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double first[4], second[4], *now = first, *next = second;

static struct {
    double *parts[2];
    int n;
} both = {{first, second + 1}, 3};

const double *inputs;

struct context {
    double gain;
    double *out;
} *context;

static double *squares(const double *v)
{
    static double result[4];
    for (int i = 0; i < 4; i++)
        result[i] = v[i] * v[i];
    return result;
}

static void step(void)
{
    for (int i = 0; i < 4; i++)
        next[i] = sin(now[i] + now[(i + 1) % 4]) * inputs[i + 4];
    double *t = now;
    now = next;
    next = t;
}

static void finish(void)
{
    const double *s = squares(squares(now));
    for (int i = 0; i < 4; i++)
        context->out[i] = s[i] * context->gain;
}

void top(const double *x, double *y)
{
    struct context c = {x[0], y};
    context = &c;
    inputs = x;
    memcpy(now, x, sizeof first);
    for (int k = 0; k < 4; k++)
        step();
    c.gain += both.parts[0][1] * both.parts[1][both.n - 1];
    finish();
}
