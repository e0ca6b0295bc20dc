/* Power iteration on a sparse matrix in compressed rows. n = rows, entries a row, steps. x = the entries.
 * sizes: 5000 5000 500 10 10
 * sizes: 1000000 1000000 100000 10 10
 */
#include <math.h>
#include <stdlib.h>

typedef struct {
    int rows, *start, *column;
    const double *value;
} Matrix;

static void multiply(const Matrix *a, const double *in, double *out)
{
    for (int i = 0; i < a->rows; i++) {
        double sum = 0;
        for (int k = a->start[i]; k < a->start[i + 1]; k++)
            sum += a->value[k] * in[a->column[k]];
        out[i] = in[i] + 0.1 * sum;
    }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int rows = n[0], entries = rows * n[1];
    Matrix a = {rows, malloc((rows + 1) * sizeof(int)), malloc(entries * sizeof(int)), x};
    double *v = malloc(rows * sizeof(double));
    double *product = malloc(rows * sizeof(double));
    for (int i = 0; i <= rows; i++)
        a.start[i] = i * n[1];
    for (int k = 0; k < entries; k++)
        a.column[k] = (k / n[1] + (int)(200 * p[k])) % rows;
    for (int i = 0; i < rows; i++)
        v[i] = 1;
    double norm = 1;
    for (int t = 0; t < n[2]; t++) {
        multiply(&a, v, product);
        norm = 0;
        for (int i = 0; i < rows; i++)
            norm += product[i] * product[i];
        norm = sqrt(norm);
        for (int i = 0; i < rows; i++)
            v[i] = product[i] / norm;
    }
    *y = norm;
    free(a.start);
    free(a.column);
    free(v);
    free(product);
}
