/* The rules of BLAS, levels 1 to 3. */
#include "library.inc"

#include "calls.inc"

/* ---- Level 1 ---- */

static void add_multiple(Steps *steps, const Call *call)
{
    add(steps, call->b.output, call->alpha.number, call->a.now.slope);
    spread(steps, call->b.output, 1, call->alpha.now.slope, call->a.now.value);
}

static void copy(Steps *steps, const Call *call)
{
    Matrix from = call->a.now.slope;
    if (from.at != call->b.output.at || from.down != call->b.output.down)
        assign(steps, call->b.output, from);
}

/* Stands for the derivative on entry while the original is overwritten. */
static Matrix held(Steps *steps, Matrix slope)
{
    Matrix room = slope.at ? zeros(slope.rows, slope.columns) : slope;
    add(steps, room, 1, slope);
    return room;
}

static void swap(Steps *steps, const Call *call)
{
    Matrix a = held(steps, call->a.now.slope);
    Matrix b = held(steps, call->b.now.slope);
    assign(steps, call->a.output, b);
    assign(steps, call->b.output, a);
}

static void rescale(Steps *steps, const Call *call)
{
    scale(steps, call->a.output, call->alpha.number);
    spread(steps, call->a.output, 1, call->alpha.now.slope, call->a.old);
}

static void dot_product(Steps *steps, const Call *call)
{
    scale(steps, call->result.output, 0);
    add_product(steps, call->result.output, 1, turned(call->a.now, true), call->b.now);
}

/* As for `fabs`, the derivative at zero is taken as zero. */
static void norm(Steps *steps, const Call *call)
{
    scale(steps, call->result.output, 0);
    if (call->result.number == 0)
        return;
    add_left(steps, call->result.output, 1, transposed(call->a.now.value), call->a.now.slope);
    divide(steps, call->result.output, call->result.now.value);
}

static void sum_of_magnitudes(Steps *steps, const Call *call)
{
    Matrix signs = dense_copy(call->a.now.value);
    for (int i = 0; i < signs.rows; i++)
        signs.at[i] = (real)((signs.at[i] > 0) - (signs.at[i] < 0));
    scale(steps, call->result.output, 0);
    add_left(steps, call->result.output, 1, transposed(signs), call->a.now.slope);
}

static void rotate(Steps *steps, const Call *call)
{
    const Operand *pair[] = {&call->a, &call->b};
    Matrix slopes[] = {held(steps, call->a.now.slope), held(steps, call->b.now.slope)};
    for (int i = 0; i < 2; i++) {
        Matrix y = pair[i]->output;
        real sign = i ? -1 : 1;
        scale(steps, y, call->c.number);
        add(steps, y, sign * call->s.number, slopes[!i]);
        spread(steps, y, 1, call->c.now.slope, pair[i]->old);
        spread(steps, y, sign, call->s.now.slope, pair[!i]->old);
    }
}

/* `a` becomes the radius, and `b` either the sine or the inverse of the cosine. */
static void make_rotation(Steps *steps, const Call *call)
{
    real radius = *call->a.now.value.at;
    real cosine = *call->c.now.value.at;
    real sine = *call->s.now.value.at;
    Matrix along = zeros(1, 1);
    Matrix angle = zeros(1, 1);
    add(steps, along, cosine, call->a.now.slope);
    add(steps, along, sine, call->b.now.slope);
    add(steps, angle, radius != 0 ? -sine / radius : 0, call->a.now.slope);
    add(steps, angle, radius != 0 ? cosine / radius : 0, call->b.now.slope);
    assign(steps, call->a.output, along);
    bool holds_sine = *call->b.now.value.at == sine;
    const Matrix outputs[] = {call->b.output, call->c.output, call->s.output};
    const real rates[] = {holds_sine ? cosine : sine / (cosine * cosine), -sine, cosine};
    for (int i = 0; i < 3; i++) {
        scale(steps, outputs[i], 0);
        add(steps, outputs[i], rates[i], angle);
    }
}

/* ---- Levels 2 and 3 ---- */

static void scale_by_beta(Steps *steps, const Call *call)
{
    scale(steps, call->c.output, call->beta.number);
    spread(steps, call->c.output, 1, call->beta.now.slope, call->c.old);
}

/* Adds the derivative of alpha * a * b. */
static void add_alpha_product(Steps *steps, const Call *call, Matrix y, Dual a, Dual b)
{
    add_product(steps, y, call->alpha.number, a, b);
    if (!call->alpha.now.slope.at)
        return;
    Matrix product = zeros(y.rows, y.columns);
    multiply(product, 1, a.value, b.value);
    spread(steps, y, 1, call->alpha.now.slope, product);
}

static void general_product(Steps *steps, const Call *call)
{
    scale_by_beta(steps, call);
    add_alpha_product(steps, call, call->c.output, turned(call->a.now, call->transa),
                      turned(call->b.now, call->transb));
}

static void symmetric_product(Steps *steps, const Call *call)
{
    Dual a = {symmetric(call->a.now.value), symmetric(call->a.now.slope)};
    scale_by_beta(steps, call);
    add_alpha_product(steps, call, call->side ? transposed(call->c.output) : call->c.output, a,
                      turned(call->b.now, call->side));
}

static void triangular_product(Steps *steps, const Call *call)
{
    Dual triangle = triangle_of(call);
    Dual b = turned((Dual){call->b.old, call->b.output}, call->side);
    scale(steps, b.slope, call->alpha.number);
    if (call->alpha.number != 0)
        apply(steps, triangle.value, b.slope);
    add_right(steps, b.slope, call->alpha.number, triangle.slope, b.value);
    if (!call->alpha.now.slope.at)
        return;
    Matrix product = dense_copy(b.value);
    apply_triangle(triangle.value, product, false);
    spread(steps, b.slope, 1, call->alpha.now.slope, product);
}

/* Adds that of alpha * a * b', or with the option, of alpha * a' * b. */
static void add_rank(Steps *steps, const Call *call, Dual a, Dual b)
{
    add_alpha_product(steps, call, call->c.output, turned(a, call->transa), turned(b, !call->transa));
}

static void outer_product(Steps *steps, const Call *call)
{
    add_rank(steps, call, call->a.now, call->b.now);
}

static void add_square(Steps *steps, const Call *call)
{
    scale_by_beta(steps, call);
    add_rank(steps, call, call->a.now, call->a.now);
}

static void add_both_products(Steps *steps, const Call *call)
{
    scale_by_beta(steps, call);
    add_rank(steps, call, call->a.now, call->b.now);
    add_rank(steps, call, call->b.now, call->a.now);
}

VECTOR_ROUTINES(DEFINE_ENTRIES)
MATRIX_ROUTINES(DEFINE_ENTRIES)
