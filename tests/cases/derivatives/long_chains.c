/* More branches in a row than the backward sweep may nest. */
#define CHOICE(k) else if (x[0] + x[1] < 0.09 * (k)) y[0] *= x[(k) % 8] + 0.01 * (k);
#define EXIT(k)                                                                                              \
    y[1] = sin(y[1] + x[(k) % 8]);                                                                           \
    if (x[2] + x[3] < 0.09 * (k))                                                                            \
        return;
#define EIGHT(STEP, k)                                                                                       \
    STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3) STEP(k + 4) STEP(k + 5) STEP(k + 6) STEP(k + 7)
#define MANY(STEP) EIGHT(STEP, 0) EIGHT(STEP, 8) EIGHT(STEP, 16) EIGHT(STEP, 24)

#include <math.h>

void top(const double *x, double *y)
{
    y[0] = y[1] = y[2] = y[3] = x[4];
    for (int i = 0; i < 5; i++) {
        if (x[i] > 1.5)
            continue;
        MANY(CHOICE)
        else break;
        y[0] = sin(y[0]);
    }
    MANY(EXIT)
    y[2] *= y[1];
}
