/* Routines return pointers into their arguments, blocks and records that own blocks. */
#include <math.h>
#include <stdlib.h>

typedef struct {
    int rows, columns;
    double *at;
} matrix;

static matrix create(int rows, int columns)
{
    return (matrix){rows, columns, calloc(rows * columns, sizeof(double))};
}

static double *cell(matrix m, int i, int j)
{
    return &m.at[i * m.columns + j];
}

static matrix product(matrix a, matrix b)
{
    matrix c = create(a.rows, b.columns);
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < b.columns; j++)
            for (int k = 0; k < a.columns; k++)
                *cell(c, i, j) += *cell(a, i, k) * *cell(b, k, j);
    return c;
}

static const double *largest(const double *p, const double *end)
{
    const double *best = p;
    while (++p != end)
        if (*p > *best)
            best = p;
    return best;
}

static double (*rows_of(matrix *m))[2]
{
    return (double(*)[2])m->at;
}

void top(const double *x, double *y)
{
    matrix m = product((matrix){2, 4, (double *)x}, (matrix){4, 2, (double *)x});
    for (int k = 0; k < 2; k++) {
        matrix next = product(m, m);
        free(m.at);
        m = next;
        *cell(m, k, k) = sin(*cell(m, k, 1) / 99);
        for (int i = 0; i < 4; i++)
            m.at[i] /= 1 + *largest(m.at, m.at + 4) / 2;
    }
    for (int i = 0; i < 4; i++)
        y[i] = rows_of(&m)[i / 2][i % 2] * x[largest(x, x + 8) - x];
    free(m.at);
}
