/* The rules of LAPACK: here those of LU for banded and tridiagonal matrices, in time that is linear in the
 * order.
 *
 * In these factors, a row exchange does not reach back into the multipliers of earlier columns. */
#include "dense.inc"

typedef struct {
    Dual factors;
    const int *pivots;
    Matrix y;      /* the derivative of the right sides */
    Matrix passed; /* the values that the multipliers met; only if those have derivatives */
} Band;

static const Band *lasting(Band band)
{
    return memcpy(room(1, sizeof band), &band, sizeof band);
}

static Dual multipliers_of(const Band *band, int j)
{
    return dual_part(band->factors, j + 1, j, row_limit(&band->factors.value, j) - j - 1, 1);
}

static void factor_band_column(Steps *steps, const void *context, int j)
{
    const Band *band = context;
    Matrix y = band->factors.slope;
    ptrdiff_t count = row_limit(&y, j) - j - 1;
    ptrdiff_t width = least(y.above, y.columns - j - 1);
    exchange(steps, part(y, 0, j, y.rows, width + 1), band->pivots, j, j + 1, false);
    Dual beneath = eliminate_column(steps, band->factors, j, count);
    add_product(steps, part(y, j + 1, j + 1, count, width), -1, beneath,
                dual_part(band->factors, j, j + 1, 1, width));
}

static void factor_in_band(Steps *steps, Dual factors, const int *pivots)
{
    Matrix y = factors.slope;
    /* The diagonals that are to be filled in hold rubbish on entry. */
    scale(steps, masked(y, y.below - y.above - 1, ALL), 0);
    repeat(steps, (int)least(y.rows, y.columns), factor_band_column, lasting((Band){factors, pivots}));
}

static void eliminate_forwards(Steps *steps, const void *context, int j)
{
    const Band *band = context;
    Dual multipliers = multipliers_of(band, j);
    Matrix y = band->y;
    exchange(steps, y, band->pivots, j, j + 1, false);
    add_product(steps, part(y, j + 1, 0, multipliers.value.rows, y.columns), -1, multipliers,
                dual_part((Dual){band->passed, y}, j, 0, 1, y.columns));
}

/* The rows that column j's multipliers met, in a solve with the transpose. */
static Matrix passed_rows(const Band *band, int j)
{
    return part(band->passed, j * band->factors.value.below, 0, multipliers_of(band, j).value.rows,
                band->y.columns);
}

static void eliminate_backwards(Steps *steps, const void *context, int trip)
{
    const Band *band = context;
    Matrix y = band->y;
    int j = y.rows - 2 - trip;
    Dual multipliers = multipliers_of(band, j);
    Dual met = {passed_rows(band, j), part(y, j + 1, 0, multipliers.value.rows, y.columns)};
    add_product(steps, part(y, j, 0, 1, y.columns), -1, turned(multipliers, true), met);
    exchange(steps, y, band->pivots, j, j + 1, false);
}

/* Takes `x` from a solution with the transpose back to the solution of the first triangle. */
static void retrace(Band *band, Matrix x)
{
    band->passed = zeros(x.rows * band->factors.value.below, x.columns);
    for (int j = 0; j < x.rows - 1; j++) {
        Matrix multipliers = multipliers_of(band, j).value;
        exchange_rows(x, band->pivots, j, j + 1, false);
        Matrix met = part(x, j + 1, 0, multipliers.rows, x.columns);
        if (met.at)
            add_matrix(passed_rows(band, j), 1, met);
        multiply(part(x, j, 0, 1, x.columns), 1, transposed(multipliers), met);
    }
}

static void solve_in_band(Steps *steps, const Call *call, Dual factors, const int *pivots)
{
    Band band = {factors, pivots, call->b.output};
    Dual upper = dual_masked(factors, 0, ALL);
    Matrix x = call->b.now.value;
    if (!band.y.at)
        return;
    if (call->transa) {
        if (factors.slope.at) {
            x = dense_copy(x);
            retrace(&band, x);
        }
        solve_triangle(steps, turned(upper, true), band.y, x);
        repeat(steps, x.rows - 1, eliminate_backwards, lasting(band));
        return;
    }
    if (factors.slope.at) {
        band.passed = dense_copy(x);
        apply_triangle(upper.value, band.passed, false);
    }
    repeat(steps, x.rows - 1, eliminate_forwards, lasting(band));
    solve_triangle(steps, upper, band.y, x);
}

static void factor_band(Steps *steps, const Call *call)
{
    if (has_factor_slopes(call))
        factor_in_band(steps, call->a.now, call->ipiv.pivots);
}

static void solve_by_band(Steps *steps, const Call *call)
{
    solve_in_band(steps, call, call->a.now, call->ipiv.pivots);
}

static void solve_band(Steps *steps, const Call *call)
{
    Matrix slope = call->a.now.slope;
    if (!call->info) {
        add_right(steps, call->b.output, -1, masked(slope, ALL, slope.above - slope.below),
                  call->b.now.value);
        solve_in_band(steps, call, constant(call->a.now.value), call->ipiv.pivots);
    }
    factor_band(steps, call);
}

/* ---- Tridiagonal matrices, as bands ---- */

enum { DIAGONALS_OF_FACTORS = 4 }; /* from one below the main one to two above */

static Matrix empty_band(int order)
{
    Shape shape = {AS_BAND, order, order, 1, 2, .stride = DIAGONALS_OF_FACTORS};
    return view(zeros(DIAGONALS_OF_FACTORS, order).at, shape, false, 1);
}

/* The values on entry or exit, with steps that gather the derivatives. */
static Dual gather_band(Steps *steps, const Call *call, bool is_old, int diagonals)
{
    const Operand *lines[] = {&call->dl, &call->d, &call->du, &call->du2};
    Dual band = {empty_band(call->d.old.rows), empty_band(call->d.old.rows)};
    bool has_slope = false;
    for (int i = 0; i < DIAGONALS_OF_FACTORS; i++) {
        Matrix value = is_old ? lines[i]->old : lines[i]->now.value;
        if (value.at)
            add_matrix(diagonal(band.value, i - 1), 1, value);
        if (i < diagonals)
            add(steps, diagonal(band.slope, i - 1), 1, lines[i]->now.slope);
        has_slope |= lines[i]->now.slope.at != NULL;
    }
    return has_slope ? band : constant(band.value);
}

static void factor_tridiagonal(Steps *steps, const Call *call)
{
    const Operand *lines[] = {&call->dl, &call->d, &call->du, &call->du2};
    Dual band = gather_band(steps, call, false, DIAGONALS_OF_FACTORS - 1);
    if (band.slope.at)
        factor_in_band(steps, band, call->ipiv.pivots);
    for (int i = 0; i < DIAGONALS_OF_FACTORS; i++)
        assign(steps, lines[i]->output, diagonal(band.slope, i - 1));
}

static void solve_by_diagonals(Steps *steps, const Call *call)
{
    solve_in_band(steps, call, gather_band(steps, call, false, DIAGONALS_OF_FACTORS), call->ipiv.pivots);
}

/* The driver keeps neither its multipliers nor its pivots, so they are made again. Returns the pivots. */
static const int *factor_again(Matrix a)
{
    int *pivots = room((size_t)a.rows, sizeof *pivots);
    for (int j = 0; j < a.rows - 1; j++) {
        ptrdiff_t width = least(2, a.rows - j - 1);
        real *beneath = element(&a, j + 1, j);
        pivots[j] = j + 1 + (fabs((double)*beneath) > fabs((double)*element(&a, j, j)));
        exchange_rows(part(a, 0, j, a.rows, width + 1), pivots, j, j + 1, false);
        *beneath /= *element(&a, j, j);
        add_line(width, -*beneath, element(&a, j, j + 1), a.across, element(&a, j + 1, j + 1), a.across);
    }
    pivots[a.rows - 1] = a.rows;
    return pivots;
}

/* On exit, `dl` holds the second diagonal above the main one. */
static void solve_tridiagonal(Steps *steps, const Call *call)
{
    int order = call->d.old.rows;
    if (order <= 0)
        return;
    Dual band = gather_band(steps, call, true, DIAGONALS_OF_FACTORS - 1);
    const int *pivots = factor_again(band.value);
    if (call->info) {
        spoil(steps, call->b.output);
    } else {
        add_right(steps, call->b.output, -1, masked(band.slope, 1, 1), call->b.now.value);
        solve_in_band(steps, call, constant(band.value), pivots);
    }
    const Matrix outputs[] = {call->d.output, call->du.output, part(call->dl.output, 0, 0, order - 2, 1)};
    if (band.slope.at && (outputs[0].at || outputs[1].at || outputs[2].at))
        factor_in_band(steps, band, pivots);
    for (int i = 0; i < 3; i++)
        assign(steps, outputs[i], diagonal(band.slope, i));
}

LAPACK_ROUTINES(DEFINE_ENTRIES)
