/* Sums over independent trips with inner loops, local and allocated scratch, callees and early exits; with
 * inputs that are overwritten afterwards; and one that carries a value, so can't be fused. */
#include <math.h>
#include <stdlib.h>

static double cost(int count, const double *v, double scale)
{
    double *powers = malloc(count * sizeof *powers), sum = 0;
    for (int i = 0; i < count; i++)
        powers[i] = i ? powers[i - 1] * sin(v[i] * scale) : scale;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            sum += powers[i] * powers[j];
    free(powers);
    return sum;
}

static void halve(int count, double *v)
{
    for (int i = 0; i < count; i++)
        v[i] *= 0.5 * v[i];
}

void top(const double *x, double *y)
{
    double v[8], scale = x[0] * x[1], total = 0, last = 0, other = 0, carried = 0, third = 0;
    for (int i = 0; i < 8; i++)
        v[i] = x[i];
    for (int k = 2; k < 8; k++) {
        last = cost(k, v, scale);
        total += last * last;
    }
    scale = cos(scale);
    for (int k = 0; k < 6; k++) {
        double row[k + 2], state = scale;
        for (int i = 0; i < k + 2; i++)
            row[i] = state = tanh(state + v[i]);
        if (k == 3)
            continue;
        for (int i = 0; i < k + 2; i++)
            for (int j = 0; j < k + 2; j++)
                other += 0.1 * row[i] * row[j];
    }
    for (int k = 1; k < 4; k++)
        carried = sin(carried) + cost(k + 1, v, 0.5);
    halve(8, v);
    for (int k = 1; k < 4; k++)
        third += cost(k + 2, v + k, scale);
    y[0] = total + last;
    y[1] = other;
    y[2] = carried;
    y[3] = third;
}
