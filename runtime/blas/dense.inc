/* The rules of LAPACK's routines for full and packed matrices. They solve with the factors that the call
 * made.
 */
#include "library.inc"

#include "calls.inc"

/* Whether steps are needed for the derivative of the factors in `a`, which are seldom used. */
static bool has_factor_slopes(const Call *call)
{
    return !is_zero(call->a.output);
}

/* For two triangles whose product is the matrix. */
static void solve_twice(Steps *steps, Dual first, Dual second, Matrix y, Matrix solution)
{
    Matrix halfway = solution;
    if (first.slope.at) {
        halfway = dense_copy(solution);
        apply_triangle(second.value, halfway, false);
    }
    solve_triangle(steps, first, y, halfway);
    solve_triangle(steps, second, y, solution);
}

static Dual constant(Matrix value)
{
    Matrix none = value;
    none.at = NULL;
    return (Dual){value, none};
}

/* ---- LU ---- */

static void factor_lu(Steps *steps, const Call *call)
{
    if (!has_factor_slopes(call))
        return;
    Matrix factors = call->a.now.value;
    Matrix y = call->a.output;
    int order = (int)least(y.rows, y.columns);
    Matrix lower = masked(part(factors, 0, 0, order, order), ALL, -1);
    Matrix upper = masked(part(factors, 0, 0, order, order), 0, ALL);
    Matrix square = part(y, 0, 0, order, order);
    Matrix lower_slope = zeros(order, order);
    Matrix upper_slope = zeros(order, order);
    exchange(steps, y, call->ipiv.pivots, 0, order, false);
    solve(steps, lower, square);
    solve(steps, transposed(upper), transposed(square));
    add(steps, lower_slope, 1, masked(square, ALL, -1));
    add(steps, upper_slope, 1, masked(square, 0, ALL));
    apply(steps, lower, lower_slope);
    apply(steps, transposed(upper), transposed(upper_slope));
    assign(steps, masked(square, ALL, -1), lower_slope);
    assign(steps, masked(square, 0, ALL), upper_slope);

    Dual beside = dual_part(call->a.now, 0, order, order, y.columns - order);
    solve_triangle(steps, (Dual){lower, lower_slope}, beside.slope, beside.value);
    Dual beneath = turned(dual_part(call->a.now, order, 0, y.rows - order, order), true);
    solve_triangle(steps, turned((Dual){upper, upper_slope}, true), beneath.slope, beneath.value);
}

static void solve_lu(Steps *steps, const Call *call, Dual factors, Matrix y, Matrix solution)
{
    Dual lower = dual_masked(factors, ALL, -1);
    Dual upper = dual_masked(factors, 0, ALL);
    if (!call->transa) {
        exchange(steps, y, call->ipiv.pivots, 0, y.rows, false);
        solve_twice(steps, lower, upper, y, solution);
        return;
    }
    if (factors.slope.at) {
        solution = dense_copy(solution);
        exchange_rows(solution, call->ipiv.pivots, 0, y.rows, false);
    }
    solve_twice(steps, turned(upper, true), turned(lower, true), y, solution);
    exchange(steps, y, call->ipiv.pivots, 0, y.rows, true);
}

static void solve_by_lu(Steps *steps, const Call *call)
{
    solve_lu(steps, call, call->a.now, call->b.output, call->b.now.value);
}

static void solve_general(Steps *steps, const Call *call)
{
    if (!call->info) {
        add_right(steps, call->b.output, -1, call->a.now.slope, call->b.now.value);
        solve_lu(steps, call, constant(call->a.now.value), call->b.output, call->b.now.value);
    }
    factor_lu(steps, call);
}

/* An inverse solves for a constant right side. One that fails leaves the factors as they were. */
static void invert_by_lu(Steps *steps, const Call *call)
{
    if (call->info)
        return;
    Matrix y = zeros(call->a.old.rows, call->a.old.rows);
    solve_lu(steps, call, (Dual){call->a.old, call->a.output}, y, call->a.now.value);
    assign(steps, call->a.output, y);
}

static void invert_triangle(Steps *steps, const Call *call)
{
    if (call->info)
        return;
    Dual triangle = triangle_of(call);
    Matrix inverse = dense_copy(triangle.value);
    for (int i = 0; call->diag && i < inverse.rows; i++)
        *element(&inverse, i, i) = 1;
    triangle.value = call->diag ? strict(call->a.old) : call->a.old;
    Matrix y = zeros(inverse.rows, inverse.rows);
    solve_triangle(steps, triangle, y, inverse);
    assign(steps, triangle.slope, y);
}

/* ---- Cholesky ---- */

/* Divides column j by its diagonal element, for the `count` elements beneath that. */
static Dual eliminate_column(Steps *steps, Dual factors, int j, ptrdiff_t count)
{
    Dual pivot = dual_part(factors, j, j, 1, 1);
    Dual beneath = dual_part(factors, j + 1, j, count, 1);
    spread(steps, beneath.slope, -1, pivot.slope, beneath.value);
    scale(steps, beneath.slope, 1 / *pivot.value.at);
    return beneath;
}

static void factor_cholesky_column(Steps *steps, const void *context, int j)
{
    const Call *call = context;
    Dual lower = turned(call->a.now, !call->uplo);
    ptrdiff_t count = row_limit(&lower.value, j) - j - 1;
    scale(steps, part(lower.slope, j, j, 1, 1), 1 / (2 * *element(&lower.value, j, j)));
    Dual beneath = eliminate_column(steps, lower, j, count);
    add_product(steps, part(lower.slope, j + 1, j + 1, count, count), -1, beneath, turned(beneath, true));
}

static void factor_cholesky(Steps *steps, const Call *call)
{
    Dual lower = turned(call->a.now, !call->uplo);
    int order = lower.value.rows;
    if (!has_factor_slopes(call))
        return;
    if (call->info) {
        spoil(steps, lower.slope);
    } else if (lower.value.below < order - 1) {
        repeat(steps, order, factor_cholesky_column, call);
    } else {
        Matrix y = zeros(order, order);
        add(steps, y, 1, symmetric(lower.slope));
        solve(steps, lower.value, y);
        solve(steps, lower.value, transposed(y));
        scale(steps, masked(y, -1, ALL), 0);
        scale(steps, diagonal(y, 0), (real)1 / 2);
        apply(steps, lower.value, y);
        assign(steps, lower.slope, y);
    }
}

static void solve_cholesky(Steps *steps, const Call *call, Dual factor, Matrix y, Matrix solution)
{
    solve_twice(steps, turned(factor, !call->uplo), turned(factor, call->uplo), y, solution);
}

static void solve_by_cholesky(Steps *steps, const Call *call)
{
    solve_cholesky(steps, call, call->a.now, call->b.output, call->b.now.value);
}

static void solve_positive(Steps *steps, const Call *call)
{
    if (!call->info) {
        add_right(steps, call->b.output, -1, symmetric(call->a.now.slope), call->b.now.value);
        solve_cholesky(steps, call, constant(call->a.now.value), call->b.output, call->b.now.value);
    }
    factor_cholesky(steps, call);
}

static void invert_by_cholesky(Steps *steps, const Call *call)
{
    if (call->info)
        return;
    Matrix y = zeros(call->a.old.rows, call->a.old.rows);
    solve_cholesky(steps, call, (Dual){call->a.old, call->a.output}, y,
                   dense_copy(symmetric(call->a.now.value)));
    assign(steps, call->a.output, y);
}

/* ---- Least squares ----
 *
 * `root` is the triangular factor, whose transpose times itself is the smaller Gram matrix of `a`. */

static void solve_gram(Steps *steps, Matrix root, Matrix y)
{
    solve(steps, transposed(root), y);
    solve(steps, root, y);
}

static void fit_overdetermined(Steps *steps, Dual a, Matrix root, const Operand *b, Matrix y)
{
    Matrix residual = dense_copy(b->old);
    Matrix solution = part(b->now.value, 0, 0, y.rows, y.columns);
    multiply(residual, -1, a.value, solution);
    add_right(steps, b->output, -1, a.slope, solution);
    add_product(steps, y, 1, turned(a, true), (Dual){residual, b->output});
    solve_gram(steps, root, y);
    spoil(steps, part(b->output, y.rows, 0, b->output.rows - y.rows, y.columns));
}

static void fit_underdetermined(Steps *steps, Dual a, Matrix root, const Operand *b, Matrix y)
{
    Dual given = dual_part((Dual){b->old, b->output}, 0, 0, root.rows, y.columns);
    Matrix multipliers = dense_copy(given.value);
    apply_triangle(transposed(root), multipliers, true);
    apply_triangle(root, multipliers, true);
    add_right(steps, y, 1, transposed(a.slope), multipliers);
    add_product(steps, given.slope, -1, a, (Dual){b->now.value, y});
    solve_gram(steps, root, given.slope);
    add_left(steps, y, 1, transposed(a.value), given.slope);
}

/* The reflectors in `a`, and the rotated residual beneath the solution, get no derivatives. */
static void least_squares(Steps *steps, const Call *call)
{
    Dual a = turned((Dual){call->a.old, call->a.now.slope}, call->transa);
    Matrix factors = call->a.now.value;
    bool is_tall = factors.rows >= factors.columns;
    ptrdiff_t order = least(factors.rows, factors.columns);
    Matrix root = masked(part(is_tall ? factors : transposed(factors), 0, 0, order, order), 0, ALL);
    if (call->info) {
        spoil(steps, call->b.output);
    } else if (order <= 0) {
        scale(steps, call->b.output, 0);
    } else if (call->b.output.at) {
        Matrix y = zeros(a.value.columns, call->b.output.columns);
        (is_tall != call->transa ? fit_overdetermined : fit_underdetermined)(steps, a, root, &call->b, y);
        assign(steps, part(call->b.output, 0, 0, y.rows, y.columns), y);
    }
    /* The factors depend on `a` alone. */
    spoil(steps, call->a.output);
}

/* ---- Symmetric eigenproblems ---- */

void NAMED(, syev_)(Letter, Letter, Integer, real *, Integer, real *, real *, Integer, int *, size_t, size_t);

/* For a call that asked for the values alone. */
static Matrix eigenvectors(Matrix half)
{
    enum { WORK_PER_ROW = 66 }; /* enough for LAPACK's blocked reduction */
    Matrix vectors = dense_copy(symmetric(half));
    int length = WORK_PER_ROW * half.rows;
    int info = 0;
    NAMED(, syev_)("V", "L", &half.rows, vectors.at, &half.rows, zeros(half.rows, 1).at, zeros(length, 1).at,
                   &length, &info, 1, 1);
    if (info)
        adjoin_fail("the eigenvectors that a derivative of eigenvalues needs did not converge");
    return vectors;
}

static Matrix eigenvalue_gaps(Matrix values)
{
    Matrix gaps = zeros(values.rows, values.rows);
    for (int j = 0; j < values.rows; j++)
        for (int i = 0; i < values.rows; i++)
            *element(&gaps, i, j) = *element(&values, j, 0) - *element(&values, i, 0);
    return gaps;
}

static void symmetric_eigen(Steps *steps, const Call *call)
{
    int order = call->a.old.rows;
    if (order <= 0)
        return;
    Dual half =
        dual_masked((Dual){call->a.old, call->a.now.slope}, call->uplo ? ALL : 0, call->uplo ? 0 : ALL);
    Matrix vectors = call->jobz ? call->a.now.value : eigenvectors(half.value);
    Matrix halfway = zeros(order, order);
    Matrix y = zeros(order, order);
    add_right(steps, halfway, 1, symmetric(half.slope), vectors);
    add_left(steps, y, 1, transposed(vectors), halfway);
    assign(steps, call->w.output, diagonal(y, 0));
    if (call->info)
        spoil(steps, call->w.output);
    if (!call->a.output.at)
        return;
    if (call->info || !call->jobz) {
        spoil(steps, half.slope);
        return;
    }
    scale(steps, diagonal(y, 0), 0);
    divide(steps, y, eigenvalue_gaps(call->w.now.value));
    scale(steps, call->a.output, 0);
    add_left(steps, call->a.output, 1, vectors, y);
}
