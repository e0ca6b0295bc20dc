/* The elastic energy of a triangulated sheet. n = nodes along a side. p = picks the diagonals; x = heights.
 * sizes: 400 400 20
 * sizes: 250000 250000 500
 */
#include <math.h>
#include <stdlib.h>

static double strain_energy(const double a[3], const double b[3], const double c[3])
{
    double first = 0, mixed = 0, second = 0;
    for (int k = 0; k < 3; k++) {
        double u = b[k] - a[k], v = c[k] - a[k];
        first += u * u;
        mixed += u * v;
        second += v * v;
    }
    double stretch = log(first * second - mixed * mixed) / 2;
    return (first + second - 2) / 2 - stretch + 5 * stretch * stretch;
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int side = n[0], count = 0;
    double *nodes = malloc(3 * side * side * sizeof(double));
    int *corners = malloc(6 * side * side * sizeof(int));
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            int c = j * side + i;
            nodes[3 * c] = i;
            nodes[3 * c + 1] = j;
            nodes[3 * c + 2] = x[c];
            if (i == 0 || j == 0)
                continue;
            int turn = p[c] < 0.5, *pair = corners + 3 * count;
            pair[0] = turn ? c : c - 1;
            pair[3] = turn ? c - side - 1 : c - side;
            pair[1] = pair[4] = turn ? c - 1 : c;
            pair[2] = pair[5] = turn ? c - side : c - side - 1;
            count += 2;
        }
    double energy = 0;
    for (int t = 0; t < count; t++)
        energy += strain_energy(nodes + 3 * corners[3 * t], nodes + 3 * corners[3 * t + 1],
                                nodes + 3 * corners[3 * t + 2]);
    *y = energy;
    free(nodes);
    free(corners);
}
