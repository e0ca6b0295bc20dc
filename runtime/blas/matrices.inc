/* Views of matrices in any of BLAS's storages, and arithmetic on them through the library.
 *
 * The including file defines `real`, and library_axpy, _dot, _gemv, _gemm and _triangle, all by columns. */
#include "../adjoin.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ALL = INT_MAX, SHORT_LINE = 16, FEW_COLUMNS = 4 };

/* Element (i, j) is there if j - above <= i <= j + below. A triangle without its diagonal has ones there when
 * it is applied in place. In packed storage each row or column is `curve` longer than the one before. */
typedef struct {
    real *at; /* NULL stands for zero */
    int rows, columns;
    ptrdiff_t down, across, below, above;
    int row_curve, column_curve;
    bool is_symmetric; /* each element off the diagonal stands for its mirror image too */
} Matrix;

static inline ptrdiff_t least(ptrdiff_t a, ptrdiff_t b)
{
    return a < b ? a : b;
}
static inline ptrdiff_t most(ptrdiff_t a, ptrdiff_t b)
{
    return a < b ? b : a;
}

static inline real *element(const Matrix *m, ptrdiff_t i, ptrdiff_t j)
{
    return m->at +
           (i * m->down + j * m->across + (m->row_curve * i * (i - 1) + m->column_curve * j * (j - 1)) / 2);
}

static inline Matrix dense(real *at, int rows, int columns)
{
    return (Matrix){at, rows, columns, 1, most(rows, 1), ALL, ALL};
}

static inline Matrix transposed(Matrix m)
{
    return (Matrix){m.at,    m.columns, m.rows,         m.across,    m.down,
                    m.above, m.below,   m.column_curve, m.row_curve, m.is_symmetric};
}

static inline Matrix part(Matrix m, ptrdiff_t i, ptrdiff_t j, ptrdiff_t rows, ptrdiff_t columns)
{
    return (Matrix){m.at && rows > 0 && columns > 0 ? element(&m, i, j) : NULL,
                    (int)most(rows, 0),
                    (int)most(columns, 0),
                    m.down + m.row_curve * i,
                    m.across + m.column_curve * j,
                    m.below + j - i,
                    m.above + i - j,
                    m.row_curve,
                    m.column_curve};
}

static inline Matrix masked(Matrix m, ptrdiff_t below, ptrdiff_t above)
{
    m.below = least(m.below, below);
    m.above = least(m.above, above);
    m.is_symmetric = false;
    return m;
}

/* Of a triangle. */
static inline Matrix strict(Matrix m)
{
    return m.above <= 0 ? masked(m, ALL, -1) : masked(m, -1, ALL);
}

static inline Matrix symmetric(Matrix m)
{
    m.is_symmetric = true;
    return m;
}

/* As a column. `offset` counts upwards. */
static inline Matrix diagonal(Matrix m, int offset)
{
    ptrdiff_t i = most(-offset, 0), j = most(offset, 0);
    Matrix line = part(m, i, j, least(m.rows - i, m.columns - j), 1);
    return (Matrix){line.at, line.rows, 1, m.down + m.across, 1, ALL, ALL};
}

static inline bool is_void(const Matrix *m)
{
    return !m->at || m->rows <= 0 || m->columns <= 0 || m->below + m->above < 0 || m->above <= -m->rows ||
           m->below <= -m->columns;
}

static inline bool is_full(const Matrix *m)
{
    return m->below >= m->rows - 1 && m->above >= m->columns - 1 && !m->is_symmetric &&
           (!m->row_curve || m->rows <= 1) && (!m->column_curve || m->columns <= 1);
}

static inline bool has_library_strides(const Matrix *m)
{
    return m->down == 1 && m->across >= m->rows && !m->row_curve && !m->column_curve;
}

static inline bool goes_by_columns(const Matrix *m)
{
    return m->columns <= 1
               ? !m->row_curve || m->rows <= 1
               : m->rows > 1 && !m->row_curve && (m->column_curve || llabs(m->down) <= llabs(m->across));
}

static inline ptrdiff_t first_row(const Matrix *m, ptrdiff_t j)
{
    return most(j - m->above, 0);
}
static inline ptrdiff_t row_limit(const Matrix *m, ptrdiff_t j)
{
    return least(j + m->below + 1, m->rows);
}

/* ---- Memory ---- */

static ADJOIN_THREAD_LOCAL bool has_workspace; /* of the innermost scope */

/* Not the stack of arrays, whose popped contents a second sweep may need. It lasts until its scope ends. */
static inline void *room(size_t count, size_t size)
{
    if (!has_workspace)
        adjoin_enter();
    has_workspace = true;
    return adjoin_alloc_zeroed(count * size);
}

static inline bool open_scope(void)
{
    bool outer = has_workspace;
    has_workspace = false;
    return outer;
}

static inline void close_scope(bool outer)
{
    if (has_workspace)
        adjoin_leave();
    has_workspace = outer;
}

static inline Matrix zeros(ptrdiff_t rows, ptrdiff_t columns)
{
    rows = most(rows, 0);
    columns = most(columns, 0);
    return dense(room((size_t)(rows * columns), sizeof(real)), (int)rows, (int)columns);
}

/* ---- Lines ---- */

/* The library takes a descending vector by its lowest address. */
static inline real *lowest(real *first, ptrdiff_t count, ptrdiff_t step)
{
    return first + least((count - 1) * step, 0);
}

static inline void add_line(ptrdiff_t count, real factor, real *x, ptrdiff_t x_step, real *y,
                            ptrdiff_t y_step)
{
    if (count >= SHORT_LINE && x_step && y_step) {
        library_axpy((int)count, factor, lowest(x, count, x_step), (int)x_step, lowest(y, count, y_step),
                     (int)y_step);
        return;
    }
    for (ptrdiff_t i = 0; i < count; i++)
        y[i * y_step] += factor * x[i * x_step];
}

static inline real dot_lines(ptrdiff_t count, real *x, ptrdiff_t x_step, real *y, ptrdiff_t y_step)
{
    if (count >= SHORT_LINE && x_step && y_step)
        return library_dot((int)count, lowest(x, count, x_step), (int)x_step, lowest(y, count, y_step),
                           (int)y_step);
    real sum = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        sum += x[i * x_step] * y[i * y_step];
    return sum;
}

/* These two take the elements that column j has, and the same rows of a full column vector. */
static inline void add_column(const Matrix *y, real factor, const Matrix *m, ptrdiff_t j)
{
    ptrdiff_t i = first_row(m, j);
    if (factor != 0 && i < row_limit(m, j))
        add_line(row_limit(m, j) - i, factor, element(m, i, j), m->down, element(y, i, 0), y->down);
}

static inline real dot_column(const Matrix *m, ptrdiff_t j, const Matrix *x)
{
    ptrdiff_t i = first_row(m, j);
    return i < row_limit(m, j)
               ? dot_lines(row_limit(m, j) - i, element(m, i, j), m->down, element(x, i, 0), x->down)
               : 0;
}

/* ---- Element by element ---- */

static inline bool is_zero(Matrix m)
{
    m = goes_by_columns(&m) ? m : transposed(m);
    for (ptrdiff_t j = 0; m.at && j < m.columns; j++)
        for (ptrdiff_t i = first_row(&m, j); i < row_limit(&m, j); i++)
            if (*element(&m, i, j) != 0)
                return false;
    return true;
}

/* A factor of zero clears whatever is there. */
static inline void scale_matrix(Matrix m, real factor)
{
    m = goes_by_columns(&m) ? m : transposed(m);
    for (ptrdiff_t j = 0; j < m.columns; j++) {
        ptrdiff_t first = first_row(&m, j), count = row_limit(&m, j) - first;
        real *x = count > 0 ? element(&m, first, j) : NULL;
        for (ptrdiff_t i = 0; i < count; i++)
            x[i * m.down] = factor == 0 ? 0 : factor * x[i * m.down];
    }
}

/* y += factor * x, where both have elements. Adding to a symmetric matrix is the transpose of reading one. */
static inline void add_matrix(Matrix y, real factor, Matrix x)
{
    if (x.is_symmetric || y.is_symmetric) {
        add_matrix(y.is_symmetric ? transposed(strict(y)) : y, factor,
                   x.is_symmetric ? transposed(strict(x)) : x);
        x.is_symmetric = y.is_symmetric = false;
    }
    if (!goes_by_columns(&y)) {
        y = transposed(y);
        x = transposed(x);
    }
    y = masked(y, x.below, x.above);
    for (ptrdiff_t j = 0; j < y.columns; j++) {
        ptrdiff_t first = first_row(&y, j), limit = row_limit(&y, j);
        ptrdiff_t length = x.row_curve || y.row_curve ? 1 : limit - first;
        for (ptrdiff_t i = first; i < limit; i += length)
            add_line(length, factor, element(&x, i, j), x.down, element(&y, i, j), y.down);
    }
}

/* Both are full. Zeros stay, whatever they are divided by. */
static inline void divide_elements(Matrix y, Matrix divisors)
{
    for (ptrdiff_t j = 0; j < y.columns; j++)
        for (ptrdiff_t i = 0; i < y.rows; i++)
            *element(&y, i, j) = adjoin_over(*element(&y, i, j), *element(&divisors, i, j));
}

/* Exchanges row i with row pivots[i], which counts from 1, for each i from `first` to before `limit`. */
static inline void exchange_rows(Matrix m, const int *pivots, int first, int limit, bool is_descending)
{
    for (ptrdiff_t j = 0; j < m.columns; j++)
        for (int k = first; k < limit; k++) {
            int i = is_descending ? first + limit - 1 - k : k;
            real own = *element(&m, i, j);
            *element(&m, i, j) = *element(&m, pivots[i] - 1, j);
            *element(&m, pivots[i] - 1, j) = own;
        }
}

/* Both have the same elements, or `b` has all. */
static inline real inner_product(Matrix a, Matrix b)
{
    if (!goes_by_columns(&a)) {
        a = transposed(a);
        b = transposed(b);
    }
    real sum = 0;
    for (ptrdiff_t j = 0; j < a.columns; j++) {
        ptrdiff_t i = first_row(&a, j);
        if (i < row_limit(&a, j))
            sum += dot_lines(row_limit(&a, j) - i, element(&a, i, j), a.down, element(&b, i, j), b.down);
    }
    return sum;
}

static inline Matrix dense_copy(Matrix m)
{
    Matrix copy = zeros(m.rows, m.columns);
    if (!is_void(&m))
        add_matrix(copy, 1, m);
    return copy;
}

/* ---- Products ---- */

static inline void add_times_vector(Matrix y, real factor, Matrix a, Matrix x)
{
    if (a.is_symmetric) {
        add_times_vector(y, factor, transposed(strict(a)), x);
        a.is_symmetric = false;
    }
    bool is_turned = !goes_by_columns(&a);
    a = is_turned ? transposed(a) : a;
    if (is_full(&a) && has_library_strides(&a) && a.columns > 1 && x.down && y.down) {
        library_gemv(is_turned, a.rows, a.columns, factor, a.at, (int)a.across, lowest(x.at, x.rows, x.down),
                     (int)x.down, lowest(y.at, y.rows, y.down), (int)y.down);
        return;
    }
    for (ptrdiff_t j = 0; j < a.columns; j++)
        if (is_turned)
            *element(&y, j, 0) += factor * dot_column(&a, j, &x);
        else
            add_column(&y, factor * *element(&x, j, 0), &a, j);
}

static inline void add_outer_product(Matrix c, real factor, Matrix x, Matrix y)
{
    if (c.is_symmetric) {
        add_outer_product(transposed(strict(c)), factor, x, y);
        c.is_symmetric = false;
    }
    bool is_turned = !goes_by_columns(&c);
    const Matrix *along = is_turned ? &y : &x, *weights = is_turned ? &x : &y;
    c = is_turned ? transposed(c) : c;
    for (ptrdiff_t j = 0; j < c.columns; j++) {
        ptrdiff_t i = first_row(&c, j);
        real weight = factor * *element(weights, j, 0);
        if (weight != 0 && i < row_limit(&c, j))
            add_line(row_limit(&c, j) - i, weight, element(along, i, 0), along->down, element(&c, i, j),
                     c.down);
    }
}

/* Returns a matrix that the library can take, which is the transpose if it sets `is_turned`. */
static inline Matrix for_library(Matrix m, bool *is_turned)
{
    Matrix turned = transposed(m);
    *is_turned = is_full(&m) && !has_library_strides(&m) && has_library_strides(&turned);
    return *is_turned ? turned : is_full(&m) && has_library_strides(&m) ? m : dense_copy(m);
}

static inline void add_dense_product(Matrix c, real factor, Matrix a, Matrix b)
{
    Matrix turned = transposed(c);
    if (!is_full(&c) || !(has_library_strides(&c) || has_library_strides(&turned))) {
        Matrix whole = zeros(c.rows, c.columns);
        add_dense_product(whole, factor, a, b);
        add_matrix(c, 1, whole);
    } else if (!has_library_strides(&c)) {
        add_dense_product(turned, factor, transposed(b), transposed(a));
    } else {
        bool turns_a = false, turns_b = false;
        int inner = a.columns;
        a = for_library(a, &turns_a);
        b = for_library(b, &turns_b);
        library_gemm(turns_a, turns_b, c.rows, c.columns, inner, factor, a.at, (int)a.across, b.at,
                     (int)b.across, c.at, (int)c.across);
    }
}

/* Whether a product with `m` is better made a vector at a time than by filling it in. */
static inline bool goes_by_vectors(const Matrix *m, int vectors)
{
    return vectors == 1 ||
           (!is_full(m) && (vectors <= FEW_COLUMNS || m->below + m->above < most(m->rows, m->columns) / 4));
}

static inline Matrix column(Matrix m, ptrdiff_t j)
{
    return part(m, 0, j, m.rows, 1);
}

/* c += factor * a * b, where c has elements. */
static inline void multiply(Matrix c, real factor, Matrix a, Matrix b)
{
    if (is_void(&c) || is_void(&a) || is_void(&b))
        return;
    if (is_full(&a) && is_full(&b) && goes_by_vectors(&c, a.columns))
        for (int k = 0; k < a.columns; k++)
            add_outer_product(c, factor, column(a, k), column(transposed(b), k));
    else if (is_full(&c) && is_full(&b) && goes_by_vectors(&a, c.columns))
        for (int j = 0; j < c.columns; j++)
            add_times_vector(column(c, j), factor, a, column(b, j));
    else if (is_full(&c) && is_full(&a) && goes_by_vectors(&b, c.rows))
        for (int i = 0; i < c.rows; i++)
            add_times_vector(column(transposed(c), i), factor, transposed(b), column(transposed(a), i));
    else
        add_dense_product(c, factor, a, b);
}

/* ---- Triangles ---- */

static inline void apply_to_vector(Matrix t, Matrix x, bool is_solve)
{
    bool is_ascending = (t.above <= 0) == is_solve, is_unit = t.above < 0 || t.below < 0;
    bool by_columns = goes_by_columns(&t);
    Matrix rest = by_columns ? strict(t) : transposed(strict(t));
    for (int k = 0; k < t.rows; k++) {
        int j = is_ascending ? k : t.rows - 1 - k;
        real pivot = is_unit ? 1 : *element(&t, j, j), *own = element(&x, j, 0);
        real others = by_columns ? 0 : dot_column(&rest, j, &x), before = *own;
        *own = is_solve ? (before - others) / pivot : pivot * before + others;
        if (by_columns)
            add_column(&x, is_solve ? -*own : before, &rest, j);
    }
}

/* x becomes t * x, or the solution of t * y = x. */
static inline void apply_triangle(Matrix t, Matrix x, bool is_solve)
{
    bool turns_t = !has_library_strides(&t), turns_x = !has_library_strides(&x);
    Matrix a = turns_t ? transposed(t) : t, b = turns_x ? transposed(x) : x;
    if (is_void(&x))
        return;
    if (x.columns > FEW_COLUMNS && !has_library_strides(&b)) {
        Matrix compact = dense_copy(x);
        apply_triangle(t, compact, is_solve);
        scale_matrix(x, 0);
        add_matrix(x, 1, compact);
    } else if (x.columns > 1 && has_library_strides(&a) && has_library_strides(&b) &&
               most(t.below, t.above) >= t.rows - 1)
        library_triangle(is_solve, turns_x, a.above <= 0, turns_t != turns_x, t.above < 0 || t.below < 0,
                         b.rows, b.columns, a.at, (int)a.across, b.at, (int)b.across);
    else
        for (int j = 0; j < x.columns; j++)
            apply_to_vector(t, column(x, j), is_solve);
}
