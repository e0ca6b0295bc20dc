/* One loop whose arrays are apart on some calls and overlap on others, so that both of its versions run. */
#include <math.h>

enum { LENGTH = 300 };

void top(const double *x, double *y)
{
    double field[3 * LENGTH];
    for (int i = 0; i < 3 * LENGTH; i++)
        field[i] = x[i % 8] * sin(0.01 * i);
    for (int pass = 0; pass < 4; pass++) {
        const double *in = field + 2;
        double *out = field + (pass % 2 ? 2 * LENGTH : pass + 1);
        for (int i = 0; i < LENGTH; i++)
            out[i] = 0.3 * out[i] + 0.2 * (in[i - 1] + in[i + 1]) + 0.1 * in[i] * in[i];
    }
    for (int k = 0; k < 4; k++) {
        y[k] = 0;
        for (int i = k; i < 3 * LENGTH; i += 4)
            y[k] += field[i] * field[i] / LENGTH;
    }
}
