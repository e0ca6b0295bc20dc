/* Steps and subscripts that would trap outside the loop or branch that guards them, and counters that wrap.
 */
#include <stddef.h>
#include <stdint.h>

struct view {
    int stride;
};

static double strided(const double *v, int count, const struct view *view, int *end)
{
    double sum = 0;
    int k = 0;
    for (int i = 0; i < count; i++) {
        sum += v[k] * v[k];
        k += view->stride;
    }
    *end = k;
    return sum;
}

static void blend(double *to, const double *from, int count, int groups)
{
    for (int i = 0; i < count; i++) {
        to[i] = 0.5 * to[i];
        if (groups > 0)
            to[i] += from[count / groups + i];
    }
}

void top(const double *x, double *y)
{
    int none = x[0] > 5, end = 0;
    y[0] = strided(x, none, none ? &(struct view){2} : NULL, &end) + x[end];

    double t[16];
    for (int i = 0; i < 16; i++)
        t[i] = x[i % 8];
    blend(t, t + 8, 4 + none, none);
    y[1] = t[1] * t[2];

    int k = 0;
    double sum = 0;
    for (size_t i = 3 + none; i != SIZE_MAX; i--)
        sum += x[i] * x[k++];
    y[2] = sum * x[k];
    for (size_t j = 3 + none; j != SIZE_MAX;) {
        sum += x[j--];
        sum *= x[j + 2];
    }
    y[3] = sum;
}
