/* Arithmetic in float. tolerance: 1e-3 */
#include <math.h>

void top(const double *x, double *y)
{
    float state = 0.5f;
    for (int i = 0; i < 4; i++) {
        state = tanhf(state * (float)x[i] + 0.25f * (float)x[i + 4]);
        y[i] = state;
    }
}
