/* Fluxes along the edges of an unstructured mesh. n = nodes, edges, steps. p = places the edges; x = the
 * state. sizes: 3000 1000 1000 3000 5 sizes: 600000 200000 200000 600000 5
 */
#include <math.h>
#include <stdlib.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int nodes = n[0], edges = n[1];
    int *ends = malloc(2 * edges * sizeof(int));
    double *state = malloc(nodes * sizeof(double));
    double *change = malloc(nodes * sizeof(double));
    for (int e = 0; e < edges; e++) {
        ends[2 * e] = e % nodes;
        ends[2 * e + 1] = (e + 1 + (int)(100 * p[e])) % nodes;
    }
    for (int i = 0; i < nodes; i++)
        state[i] = x[i];
    for (int t = 0; t < n[2]; t++) {
        for (int i = 0; i < nodes; i++)
            change[i] = 0;
        for (int e = 0; e < edges; e++) {
            int a = ends[2 * e], b = ends[2 * e + 1];
            double left = state[a], right = state[b];
            double speed = sqrt(1 + left * left + right * right);
            double flux = p[e] * (0.25 * (left * left + right * right) - 0.5 * speed * (right - left));
            change[a] -= flux;
            change[b] += flux;
        }
        for (int i = 0; i < nodes; i++)
            state[i] += 0.05 * change[i];
    }
    double total = 0;
    for (int i = 0; i < nodes; i++)
        total += state[i] * state[i];
    *y = total;
    free(ends);
    free(state);
    free(change);
}
