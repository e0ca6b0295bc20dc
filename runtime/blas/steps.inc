/* A rule lists linear steps on derivatives. A tangent takes them in order, and an adjoint takes their
 * transposes in the opposite order, so each rule is written once. A step on a null matrix is left out. */
#include "matrices.inc"

enum { MOST_STEPS = 40 };

typedef struct Steps Steps;
/* Lists the steps of one trip of a loop. */
typedef void Trip(Steps *steps, const void *context, int trip);

typedef enum {
    STEP_SCALE,    /* y = factor * y */
    STEP_ADD,      /* y += factor * x */
    STEP_TIMES,    /* y += factor * value * x */
    STEP_SPREAD,   /* y += factor * x * value, for a scalar x */
    STEP_APPLY,    /* y = value * y, for a triangle */
    STEP_SOLVE,    /* the inverse of that */
    STEP_DIVIDE,   /* y /= value, element by element; zeros stay */
    STEP_EXCHANGE, /* of rows, as by `pivots`; in descending order if the factor is negative */
    STEP_SPOIL,    /* y has no derivative: it becomes NaN, unless it is all zero */
    STEP_REPEAT,
} StepKind;

typedef struct {
    StepKind kind;
    real factor;
    Matrix y, x, value;
    const int *pivots;
    int first, limit; /* of the pivots or trips */
    Trip *trip;
    const void *context;
} Step;

struct Steps {
    int count;
    Step list[MOST_STEPS];
};

static inline void list_step(Steps *steps, Step step)
{
    if (steps->count == MOST_STEPS)
        adjoin_fail("a rule of BLAS or LAPACK has too many steps");
    if (step.kind == STEP_REPEAT || !is_void(&step.y))
        steps->list[steps->count++] = step;
}

static inline void scale(Steps *steps, Matrix y, real factor)
{
    if (factor != 1)
        list_step(steps, (Step){STEP_SCALE, factor, y});
}

static inline void add(Steps *steps, Matrix y, real factor, Matrix x)
{
    if (factor != 0 && !is_void(&x))
        list_step(steps, (Step){STEP_ADD, factor, y, x});
}

static inline void assign(Steps *steps, Matrix y, Matrix x)
{
    scale(steps, y, 0);
    add(steps, y, 1, x);
}

static inline void add_left(Steps *steps, Matrix y, real factor, Matrix value, Matrix x)
{
    if (factor != 0 && !is_void(&x))
        list_step(steps, (Step){STEP_TIMES, factor, y, x, value});
}

static inline void add_right(Steps *steps, Matrix y, real factor, Matrix x, Matrix value)
{
    add_left(steps, transposed(y), factor, transposed(value), transposed(x));
}

static inline void spread(Steps *steps, Matrix y, real factor, Matrix scalar, Matrix value)
{
    if (scalar.at)
        list_step(steps, (Step){STEP_SPREAD, factor, y, scalar, value});
}

static inline void apply(Steps *steps, Matrix triangle, Matrix y)
{
    list_step(steps, (Step){STEP_APPLY, .y = y, .value = triangle});
}

static inline void solve(Steps *steps, Matrix triangle, Matrix y)
{
    list_step(steps, (Step){STEP_SOLVE, .y = y, .value = triangle});
}

static inline void divide(Steps *steps, Matrix y, Matrix value)
{
    list_step(steps, (Step){STEP_DIVIDE, .y = y, .value = value});
}

static inline void exchange(Steps *steps, Matrix y, const int *pivots, int first, int limit, bool is_undone)
{
    list_step(steps, (Step){STEP_EXCHANGE, is_undone ? -1 : 1, y, .pivots = pivots, first, limit});
}

static inline void spoil(Steps *steps, Matrix y)
{
    list_step(steps, (Step){STEP_SPOIL, .y = y});
}

/* The context must last until the steps have been taken. */
static inline void repeat(Steps *steps, int trips, Trip *trip, const void *context)
{
    list_step(steps, (Step){STEP_REPEAT, .limit = trips, trip, context});
}

static void take_steps(const Steps *steps, bool is_reverse);

static void take_trips(const Step *loop, bool is_reverse)
{
    for (int i = 0; i < loop->limit; i++) {
        bool outer = open_scope();
        Steps steps;
        steps.count = 0;
        loop->trip(&steps, loop->context, is_reverse ? loop->limit - 1 - i : i);
        take_steps(&steps, is_reverse);
        close_scope(outer);
    }
}

static void take_step(const Step *step, bool is_reverse)
{
    Matrix to = is_reverse ? step->x : step->y;
    Matrix from = is_reverse ? step->y : step->x;
    Matrix value = is_reverse ? transposed(step->value) : step->value;
    switch (step->kind) {
    case STEP_SCALE:
        scale_matrix(step->y, step->factor);
        break;
    case STEP_ADD:
        add_matrix(to, step->factor, from);
        break;
    case STEP_TIMES:
        multiply(to, step->factor, value, from);
        break;
    case STEP_SPREAD:
        if (is_reverse)
            *to.at += step->factor * inner_product(from, step->value);
        else if (*from.at != 0)
            add_matrix(to, step->factor * *from.at, value);
        break;
    case STEP_APPLY:
    case STEP_SOLVE:
        apply_triangle(value, step->y, step->kind == STEP_SOLVE);
        break;
    case STEP_DIVIDE:
        divide_elements(step->y, step->value);
        break;
    case STEP_EXCHANGE:
        exchange_rows(step->y, step->pivots, step->first, step->limit, (step->factor < 0) != is_reverse);
        break;
    case STEP_SPOIL:
        scale_matrix(step->y, is_zero(step->y) ? 0 : (real)NAN);
        break;
    case STEP_REPEAT:
        take_trips(step, is_reverse);
        break;
    }
}

static void take_steps(const Steps *steps, bool is_reverse)
{
    for (int i = 0; i < steps->count; i++)
        take_step(&steps->list[is_reverse ? steps->count - 1 - i : i], is_reverse);
}

/* ---- Values with their derivatives ---- */

typedef struct {
    Matrix value, slope;
} Dual;

static inline Dual turned(Dual a, bool is_turned)
{
    return is_turned ? (Dual){transposed(a.value), transposed(a.slope)} : a;
}

static inline Dual dual_masked(Dual a, ptrdiff_t below, ptrdiff_t above)
{
    return (Dual){masked(a.value, below, above), masked(a.slope, below, above)};
}

static inline Dual dual_part(Dual a, ptrdiff_t i, ptrdiff_t j, ptrdiff_t rows, ptrdiff_t columns)
{
    return (Dual){part(a.value, i, j, rows, columns), part(a.slope, i, j, rows, columns)};
}

/* Adds the derivative of factor * a * b. */
static inline void add_product(Steps *steps, Matrix y, real factor, Dual a, Dual b)
{
    add_right(steps, y, factor, a.slope, b.value);
    add_left(steps, y, factor, a.value, b.slope);
}

/* Turns the derivative of a right side into that of the solution. */
static inline void solve_triangle(Steps *steps, Dual triangle, Matrix y, Matrix solution)
{
    add_right(steps, y, -1, triangle.slope, solution);
    solve(steps, triangle.value, y);
}
