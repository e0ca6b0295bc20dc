/* A block holds constants before it is grown to hold active values, shrinks to nothing, and holds records and
 * pointers. */
#include <math.h>
#include <stdlib.h>

typedef struct {
    char tag;
    double *row;
    double weight;
} entry;

void top(const double *x, double *y)
{
    double *v = malloc(2 * sizeof *v);
    v[0] = 2;
    v[1] = 3;
    entry *e = NULL;
    double **rows = NULL;
    for (int i = 0; i < 8; i++) {
        double *grown = realloc(v, (i + 3) * sizeof *v);
        if (!grown) {
            free(v);
            return;
        }
        v = grown;
        v[i + 2] = sin(v[i] * x[i]) + v[i + 1];
        e = realloc(e, (i + 1) * sizeof *e);
        rows = realloc(rows, (i + 1) * sizeof *rows);
        e[i] = (entry){'e', rows[i] = malloc(sizeof(double)), v[i + 2]};
        *e[i].row = x[7 - i];
    }
    for (int i = 0; i < 4; i++)
        y[i] = e[i].weight * *e[i + 4].row * *rows[i];
    for (int i = 8; i--;) {
        free(rows[i]);
        v = realloc(v, (i + 1) * sizeof *v);
        y[i % 4] += v[i] * v[0];
    }
    free(v);
    free(e);
    free(rows);
}
