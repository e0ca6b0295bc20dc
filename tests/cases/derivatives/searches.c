/* Searches for a least or greatest value: by branch, fmax and ?:, through a callee, with a second result,
 * with no winner, and two that look like searches but carry more from trip to trip. */
#include <math.h>

static double distance(int count, const double *a, const double *b)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

void top(const double *x, double *y)
{
    double nearest = 1e300, its_sine = x[0];
    int which = -1;
    for (int k = 1; k < 4; k++) {
        double candidate = distance(2, x, &x[2 * k]);
        if (candidate < nearest) {
            nearest = candidate;
            its_sine = sin(nearest);
            which = k;
        }
    }
    y[0] = nearest * its_sine * x[which];

    double most = x[7], least = 2 * x[6], unbeaten = 9 + x[5];
    for (int i = 6; i >= 0; i--)
        most = fmax(x[i] * x[i], most);
    for (unsigned i = 0; i < 8; i++)
        least = least < exp(x[i]) ? least : exp(x[i]);
    for (int i = 0; i < 8; i++)
        unbeaten = fmax(unbeaten, x[i]);
    y[1] = most * least * unbeaten;

    double record = 0, previous = 0;
    for (int i = 0; i < 8; i++)
        if (x[i] > record) {
            previous = record;
            record = x[i];
        }
    y[2] = record * previous;

    double growing = x[0];
    for (int i = 1; i < 8; i++)
        growing = fmax(growing, 0.9 * growing * x[i]);
    y[3] = growing;
}
