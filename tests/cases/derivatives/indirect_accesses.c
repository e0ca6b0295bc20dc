/* A heavy loop that reads and adds through subscripts which repeat, for more trips than a buffer holds. */
#include <math.h>

enum { NODES = 37, EDGES = 601 };

void top(const double *x, double *y)
{
    int ends[EDGES][2];
    double state[NODES], change[NODES];
    for (int i = 0; i < NODES; i++) {
        state[i] = x[i % 8] * cos(i);
        change[i] = 0;
    }
    for (int e = 0; e < EDGES; e++) {
        ends[e][0] = e % NODES;
        ends[e][1] = e * e % NODES;
    }
    double total = 0;
    for (int e = 0; e < EDGES; e++) {
        int a = ends[e][0], b = ends[e][1];
        double flux = 0.01 * x[e % 5] * tanh(state[a] - 0.5 * state[b]);
        change[a] -= flux;
        change[b] += flux * flux;
        total += exp(flux) / EDGES;
    }
    y[0] = total;
    for (int i = 1; i < 4; i++)
        y[i] = change[i] * change[NODES - i];
}
