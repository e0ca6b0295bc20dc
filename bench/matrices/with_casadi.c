/* The function `matrix` that CasADi has generated: from the data and the unknowns, it gives the outputs and
 * the matrix in compressed columns. Of a Hessian it gives the upper triangle.
 */
#include "tool.h"

int matrix(const double **inputs, double **outputs, long long *integers, double *reals, int memory);
int matrix_work(long long *inputs, long long *outputs, long long *integers, long long *reals);
const long long *matrix_sparsity_out(long long output);

static const double **inputs;
static double **outputs, *reals, *values;
static long long *integers;

/* A pattern is the rows, the columns, each column's start and each entry's row. A full one has a 1 instead of
 * those lists. */
static bool is_full(const long long *pattern)
{
    return pattern[2] == 1;
}

static long long start_of(const long long *pattern, long long column)
{
    return is_full(pattern) ? column * pattern[0] : pattern[2 + column];
}

void tool_prepare(const Problem *problem)
{
    long long counts[4];
    matrix_work(&counts[0], &counts[1], &counts[2], &counts[3]);
    inputs = zeros((size_t)counts[0], sizeof *inputs);
    outputs = zeros((size_t)counts[1], sizeof *outputs);
    integers = zeros((size_t)counts[2], sizeof *integers);
    reals = zeros((size_t)counts[3], sizeof *reals);
    values = zeros((size_t)start_of(matrix_sparsity_out(1), problem->n), sizeof *values);
}

void tool_evaluate(const Problem *problem)
{
    inputs[0] = problem->data;
    inputs[1] = problem->x;
    outputs[0] = problem->y;
    outputs[1] = values;
    matrix(inputs, outputs, integers, reals, 0);
}

void tool_report(const Problem *problem)
{
    const long long *pattern = matrix_sparsity_out(1), *rows = pattern + 3 + problem->n;
    for (int column = 0; column < problem->n; column++)
        for (long long at = start_of(pattern, column); at < start_of(pattern, column + 1); at++) {
            int row = (int)(is_full(pattern) ? at % problem->rows : rows[at]);
            take_entry(row, column, values[at]);
            if (problem->is_hessian)
                take_entry(column, row, values[at]);
        }
}
