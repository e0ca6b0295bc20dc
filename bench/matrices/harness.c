/* Checks one tool's matrix, and then times it.
 *
 * Usage: harness M N WIDTH LENGTH_OF_DATA dense|sparse jacobian|hessian DRIVER FILE TOLERANCE
 * The first tool writes its matrix to FILE. Every later one must match each entry of that, to the tolerance
 * times the largest in its row. Prints the seconds of a warm call, and those of preparing and the first call.
 */
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARGUMENTS = 10, MATRICES_DIFFER = 3 };

typedef struct {
    int row, column;
    double value;
} Entry;

static FILE *written; /* by the first tool */
static Matrix expected;
static double *found, *strays; /* for each expected entry; the sum outside the pattern, for each row */

static void read_expected(FILE *file, int rows)
{
    (void)fseek(file, 0, SEEK_END);
    size_t count = (size_t)ftell(file) / sizeof(Entry);
    (void)fseek(file, 0, SEEK_SET);
    expected = (Matrix){zeros((size_t)rows + 1, sizeof(int)), zeros(count, sizeof(int)),
                        zeros(count, sizeof(double))};
    Entry entry;
    for (size_t at = 0; at < count && fread(&entry, sizeof entry, 1, file); at++) {
        expected.starts[entry.row + 1]++;
        expected.columns[at] = entry.column;
        expected.values[at] = entry.value;
    }
    for (int row = 0; row < rows; row++)
        expected.starts[row + 1] += expected.starts[row];
    found = zeros(count, sizeof *found);
    strays = zeros((size_t)rows, sizeof *strays);
    (void)fclose(file);
}

static int compare_integers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void take_entry(int row, int column, double value)
{
    if (written) {
        (void)fwrite(&(Entry){row, column, value}, sizeof(Entry), 1, written);
        return;
    }
    const int *place =
        bsearch(&column, expected.columns + expected.starts[row],
                (size_t)(expected.starts[row + 1] - expected.starts[row]), sizeof column, compare_integers);
    if (place)
        found[place - expected.columns] = value;
    else
        strays[row] += fabs(value);
}

/* A NaN on either side fails. */
static bool row_agrees(int row, double tolerance)
{
    double largest = 0;
    for (int at = expected.starts[row]; at < expected.starts[row + 1]; at++)
        largest = fmax(largest, fabs(expected.values[at]));
    bool agrees = strays[row] <= tolerance * largest;
    for (int at = expected.starts[row]; at < expected.starts[row + 1]; at++)
        agrees &= fabs(found[at] - expected.values[at]) <= tolerance * largest;
    return agrees;
}

int main(int count, char **arguments)
{
    if (count != ARGUMENTS)
        return EXIT_FAILURE;
    Problem problem = problem_from(arguments + 1);
    problem.is_sparse = strcmp(arguments[5], "sparse") == 0;
    problem.is_hessian = strcmp(arguments[6], "hessian") == 0;
    problem.rows = problem.is_hessian ? problem.n : problem.m;
    problem.driver = arguments[7];
    FILE *file = fopen(arguments[8], "rb");
    if (file)
        read_expected(file, problem.rows);
    else if (!(written = fopen(arguments[8], "wb")))
        return EXIT_FAILURE;
    problem.expected = expected;

    double start = seconds_now();
    tool_prepare(&problem);
    tool_evaluate(&problem);
    double setup = seconds_now() - start;
    /* A second call takes the path that is timed, which may differ from the first's. */
    tool_evaluate(&problem);
    tool_report(&problem);
    for (int row = 0; !written && row < problem.rows; row++)
        if (!row_agrees(row, strtod(arguments[9], NULL)))
            return MATRICES_DIFFER;
    printf("%g %g\n", best_seconds(tool_evaluate, &problem), setup);
    return EXIT_SUCCESS;
}
