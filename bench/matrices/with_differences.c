/* Central differences: of the kernel, or if HESSIAN is defined of adjoin's gradient, which is far quicker
 * than second differences. A sparse matrix is given its pattern, and moves all the unknowns of a colour at
 * once.
 */
#include "kernels/kernel.h"
#include "tool.h"

#include <string.h>

static const double step = 0x1p-17;

/* Lists of integers, one for each key. */
typedef struct {
    int *starts, *members;
} Groups;

static double *moved, *ahead, *behind, *values;
static int colour_count, *row_of; /* for each entry */
static Groups unknowns, entries;  /* by colour */

#ifdef HESSIAN
void kernel_b(SIZES const double *data, const double *x, double *xb, double *y, double *yb);

static void evaluate(const Problem *problem, double *result)
{
    double seed = 1;
    memset(result, 0, (size_t)problem->n * sizeof *result);
    kernel_b(SIZES_OF(problem) problem->data, moved, result, problem->y, &seed);
}
#else
static void evaluate(const Problem *problem, double *result)
{
    kernel(SIZES_OF(problem) problem->data, moved, result);
}
#endif

static Groups grouped(const int *keys, int count, int key_count)
{
    Groups groups = {zeros((size_t)key_count + 1, sizeof(int)), zeros((size_t)count, sizeof(int))};
    for (int i = 0; i < count; i++)
        groups.starts[keys[i]]++;
    for (int key = 0; key < key_count; key++)
        groups.starts[key + 1] += groups.starts[key];
    for (int i = count; i-- > 0;)
        groups.members[--groups.starts[keys[i]]] = i;
    return groups;
}

/* Greedy, in the order of the unknowns. */
static int *colours_of(const Problem *problem)
{
    const Matrix *pattern = &problem->expected;
    Groups by_column = grouped(pattern->columns, pattern->starts[problem->rows], problem->n);
    int *colours = zeros((size_t)problem->n, sizeof(int)),
        *barred_for = zeros((size_t)problem->n, sizeof(int));
    for (int column = 0; column < problem->n; column++) {
        for (int i = by_column.starts[column]; i < by_column.starts[column + 1]; i++)
            for (int at = pattern->starts[row_of[by_column.members[i]]]; at < by_column.members[i]; at++)
                barred_for[colours[pattern->columns[at]]] = column + 1;
        while (barred_for[colours[column]] == column + 1)
            colours[column]++;
        colour_count += colours[column] == colour_count;
    }
    return colours;
}

void tool_prepare(const Problem *problem)
{
    const Matrix *pattern = &problem->expected;
    int count = pattern->starts[problem->rows];
    moved = zeros((size_t)problem->n, sizeof *moved);
    ahead = zeros((size_t)problem->rows, sizeof *ahead);
    behind = zeros((size_t)problem->rows, sizeof *behind);
    values = zeros((size_t)count, sizeof *values);
    if (!problem->is_sparse)
        return;
    row_of = zeros((size_t)count, sizeof *row_of);
    for (int row = 0; row < problem->rows; row++)
        for (int at = pattern->starts[row]; at < pattern->starts[row + 1]; at++)
            row_of[at] = row;
    int *colours = colours_of(problem), *entry_colours = zeros((size_t)count, sizeof(int));
    for (int at = 0; at < count; at++)
        entry_colours[at] = colours[pattern->columns[at]];
    unknowns = grouped(colours, problem->n, colour_count);
    entries = grouped(entry_colours, count, colour_count);
}

static void move_colour(const Problem *problem, int colour, double distance)
{
    for (int i = unknowns.starts[colour]; i < unknowns.starts[colour + 1]; i++)
        moved[unknowns.members[i]] = problem->x[unknowns.members[i]] + distance;
}

static void evaluate_sparse(const Problem *problem)
{
    for (int colour = 0; colour < colour_count; colour++) {
        move_colour(problem, colour, step);
        evaluate(problem, ahead);
        move_colour(problem, colour, -step);
        evaluate(problem, behind);
        move_colour(problem, colour, 0);
        for (int i = entries.starts[colour]; i < entries.starts[colour + 1]; i++) {
            int at = entries.members[i];
            values[at] = (ahead[row_of[at]] - behind[row_of[at]]) * (0.5 / step);
        }
    }
}

/* It is stored by columns. */
static void evaluate_dense(const Problem *problem)
{
    for (int column = 0; column < problem->n; column++) {
        moved[column] = problem->x[column] + step;
        evaluate(problem, ahead);
        moved[column] = problem->x[column] - step;
        evaluate(problem, behind);
        moved[column] = problem->x[column];
        for (int row = 0; row < problem->rows; row++)
            values[column * problem->rows + row] = (ahead[row] - behind[row]) * (0.5 / step);
    }
}

void tool_evaluate(const Problem *problem)
{
    memcpy(moved, problem->x, (size_t)problem->n * sizeof *moved);
    if (problem->is_sparse)
        evaluate_sparse(problem);
    else
        evaluate_dense(problem);
}

void tool_report(const Problem *problem)
{
    const Matrix *pattern = &problem->expected;
    for (int row = 0; row < problem->rows; row++)
        for (int at = pattern->starts[row]; at < pattern->starts[row + 1]; at++)
            take_entry(row, pattern->columns[at],
                       values[problem->is_sparse ? at : pattern->columns[at] * problem->rows + row]);
}
