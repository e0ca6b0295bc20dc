/* How far a product of two thin matrices is from data. n = rows, columns, rank. p = the data; x = the
 * factors. sizes: 1024 512 32 32 8 sizes: 360000 76800 600 600 64
 */
#include <stdlib.h>

static void multiply(int rows, int columns, int inner, const double *a, const double *b, double *c)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            double sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[i * inner + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int entries = n[0] * n[1];
    double *product = malloc(entries * sizeof(double));
    multiply(n[0], n[1], n[2], x, x + n[0] * n[2], product);
    double misfit = 0;
    for (int i = 0; i < entries; i++)
        misfit += (product[i] - p[i]) * (product[i] - p[i]);
    *y = misfit;
    free(product);
}
