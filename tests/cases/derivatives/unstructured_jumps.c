/* Duff's device, a loop with two entries, and a state machine. */
#include <math.h>
#include <stdlib.h>

static void axpy(int n, double a, const double *u, double *v)
{
    int rounds = (n + 3) / 4;
    switch (n % 4) {
    case 0:
        do {
            *v = *v * a + *u++;
            v++; /* fall through */
        case 3:
            *v = *v * a + *u++;
            v++; /* fall through */
        case 2:
            *v = *v * a + *u++;
            v++; /* fall through */
        case 1:
            *v = *v * a + *u++;
            v++;
        } while (--rounds > 0);
    }
}

void top(const double *x, double *y)
{
    double w[8], s = x[0];
    int k = 0;
    for (int i = 0; i < 8; i++)
        w[i] = 0.2 * x[7 - i];
    axpy(7, 0.3 * x[1], x, w);
    axpy(5, 0.2 * w[6], x + 2, w);
    if (x[2] > 1)
        goto second;
first:
    s = sin(s) * w[k];
    if (++k > 5)
        goto done;
second:
    s += s * w[k] * 0.1;
    if (k++ % 3)
        goto second;
    if (k < 7)
        goto first;
done:
    y[0] = s;
    y[1] = w[0] * w[4];
    for (unsigned i = 8; i-- > 0;)
        s = i % 2 ? (w[i] *= s) : (k++, s + w[i]), s = 0.5 * cos(s);
    y[2] = s * k;
    for (size_t i = 7; i < 8; i--)
        s = s * 0.5 + w[i];
    y[3] = s;
}
