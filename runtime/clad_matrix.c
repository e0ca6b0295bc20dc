/* Delivers Jacobians and Hessians in the forms that Clad's interface has. */
#include "matrix.h"

#include <string.h>

/* A clad::matrix. */
typedef struct {
    char *entries;
    size_t count, rows, columns;
} Matrix;

ptrdiff_t adjoin_rows_of(const void *matrix, const char *name)
{
    if (!matrix)
        adjoin_fail_with("a Jacobian needs a matrix for '%s', with a row for each element", name);
    return (ptrdiff_t)((const Matrix *)matrix)->rows;
}

static void require_columns(const Matrix *matrix, ptrdiff_t columns)
{
    if (matrix->rows && matrix->columns < (size_t)columns)
        adjoin_fail_with(
            "a matrix has %zu columns, but its Jacobian has %td independents; outputs count too, "
            "unless they are left out of the selection",
            matrix->columns, columns);
}

void adjoin_give_matrix(void *matrix, size_t size, ptrdiff_t columns, const void *values, size_t value_size)
{
    const Matrix *to = matrix;
    require_columns(to, columns);
    for (size_t i = 0; i < to->rows; i++) {
        char *row = to->entries + i * to->columns * size;
        const char *from = (const char *)values + i * (size_t)columns * value_size;
        if (size == value_size)
            memcpy(row, from, (size_t)columns * size);
        for (ptrdiff_t j = 0; size != value_size && j < columns; j++)
            adjoin_put_real(row, j, size, adjoin_real_at(from, j, value_size));
    }
}

void adjoin_give_identity(void *matrix, size_t size, ptrdiff_t columns, ptrdiff_t first)
{
    const Matrix *to = matrix;
    if (!to)
        return;
    memset(to->entries, 0, to->count * size);
    if (first < 0)
        return;
    require_columns(to, columns);
    for (size_t i = 0; i < to->rows; i++)
        adjoin_put_real(to->entries + i * to->columns * size, first + (ptrdiff_t)i, size, 1);
}
