/* The energy of atoms near a lattice, within a cutoff. n = atoms along a side. x = displacements.
 * sizes: 0 192 4
 * sizes: 0 5184 12
 */
#include <stdlib.h>

typedef struct {
    double x, y, z;
} Point;

void kernel(const int *n, const double *p, const double *x, double *y)
{
    (void)p;
    int side = n[0], count = side * side * side;
    Point *atoms = malloc(count * sizeof(Point));
    for (int i = 0; i < count; i++) {
        int row = i / side % side, plane = i / (side * side);
        atoms[i].x = 1.1 * (i % side) + 0.2 * x[3 * i];
        atoms[i].y = 1.1 * row + 0.2 * x[3 * i + 1];
        atoms[i].z = 1.1 * plane + 0.2 * x[3 * i + 2];
    }
    double energy = 0;
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            double dx = atoms[i].x - atoms[j].x, dy = atoms[i].y - atoms[j].y, dz = atoms[i].z - atoms[j].z;
            double squared = dx * dx + dy * dy + dz * dz;
            if (squared < 9) {
                double sixth = 1 / (squared * squared * squared);
                energy += 4 * sixth * (sixth - 1);
            }
        }
    *y = energy;
    free(atoms);
}
