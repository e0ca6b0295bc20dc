/* adjoin's routine, which the macro ROUTINE names. SPARSE is defined if it gives compressed rows. */
#include "kernels/kernel.h"
#include "tool.h"

static Matrix matrix;

#ifdef SPARSE

void ROUTINE(SIZES const double *data, const double *x, double *y, int capacity, int *starts, int *columns,
             double *values);

static int capacity;

void tool_evaluate(const Problem *problem)
{
    ROUTINE(SIZES_OF(problem) problem->data, problem->x, problem->y, capacity, matrix.starts, matrix.columns,
            matrix.values);
}

void tool_prepare(const Problem *problem)
{
    matrix.starts = zeros((size_t)problem->rows + 1, sizeof *matrix.starts);
    tool_evaluate(problem);
    capacity = matrix.starts[problem->rows];
    matrix.columns = zeros((size_t)capacity, sizeof *matrix.columns);
    matrix.values = zeros((size_t)capacity, sizeof *matrix.values);
}

void tool_report(const Problem *problem)
{
    for (int row = 0; row < problem->rows; row++)
        for (int at = matrix.starts[row]; at < matrix.starts[row + 1]; at++)
            take_entry(row, matrix.columns[at], matrix.values[at]);
}

#else

void ROUTINE(SIZES const double *data, const double *x, double *y, double *values);

void tool_evaluate(const Problem *problem)
{
    ROUTINE(SIZES_OF(problem) problem->data, problem->x, problem->y, matrix.values);
}

void tool_prepare(const Problem *problem)
{
    matrix.values = zeros((size_t)problem->rows * (size_t)problem->n, sizeof *matrix.values);
}

void tool_report(const Problem *problem)
{
    for (int row = 0; row < problem->rows; row++)
        for (int column = 0; column < problem->n; column++)
            take_entry(row, column, matrix.values[row * problem->n + column]);
}

#endif
