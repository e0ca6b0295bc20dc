/* Defines the tangent and backward routines of a row of routines.h. They find each operand's values, and take
 * the steps of the row's rule once for each direction. The including file defines ENTRY_NAME and IS_CBLAS. */
#include "routines.h"
#include "steps.inc"

typedef enum { AS_VECTOR, AS_DENSE, AS_BAND, AS_PACKED } Storage;

/* In the order of routines.h. */
typedef struct {
    Storage storage;
    ptrdiff_t rows, columns, below, above, length, count, stride;
} Shape;

typedef struct {
    Dual now;      /* its value on exit, and its derivative */
    Matrix old;    /* its value on entry, if it is overwritten */
    Matrix output; /* its derivative again, if that is to be set */
    real number;   /* a scalar's value */
    const int *pivots;
} Operand;

typedef struct {
    int transa, transb, uplo, diag, side, jobz, info;
    Operand alpha, beta, result, a, b, c, s, w, dl, d, du, du2, ipiv;
} Call;

typedef void Rule(Steps *steps, const Call *call);

/* An operand as the routine is given it. */
typedef struct {
    Operand *operand;
    const void *value;
    real *slope;
    size_t size; /* of an element; 0 for a scalar */
    Shape shape;
} Given;

typedef struct {
    int plan, by_rows, directions, row;
    bool is_reverse;
} Request;

static Matrix view_by_columns(Shape shape, ptrdiff_t *start)
{
    Matrix m = {NULL, (int)shape.rows, (int)shape.columns, 1, shape.stride, shape.below, shape.above};
    if (shape.storage == AS_BAND) {
        *start = shape.above;
        m.across--;
    } else if (shape.storage == AS_PACKED) {
        m.across = shape.above ? 1 : shape.rows - 1;
        m.column_curve = shape.above ? 1 : -1;
    }
    return m;
}

/* Each element takes up `row` numbers. */
static Matrix view(const void *at, Shape shape, bool by_rows, int row)
{
    ptrdiff_t start = 0;
    Matrix m = dense(NULL, (int)shape.rows, 1);
    if (shape.storage == AS_VECTOR) {
        m.down = shape.stride;
        start = shape.stride < 0 ? (1 - shape.rows) * shape.stride : 0;
    } else if (by_rows) {
        Shape other = {shape.storage, shape.columns, shape.rows,
                       shape.above,   shape.below,   .stride = shape.stride};
        m = transposed(view_by_columns(other, &start));
    } else {
        m = view_by_columns(shape, &start);
    }
    m.at = at && m.rows > 0 && m.columns > 0 ? (real *)at + start * row : NULL;
    m.down *= row;
    m.across *= row;
    m.row_curve *= row;
    m.column_curve *= row;
    return m;
}

/* Takes what adjoin_push_runs kept, and makes the shape describe that. */
static const void *pop_packed(Shape *shape, size_t size)
{
    shape->stride = shape->length * ((shape->stride > 0) - (shape->stride < 0));
    return adjoin_pop_array((size_t)most(shape->count, 0), (size_t)most(shape->length, 0) * size);
}

static bool is_planned(const Request *request, int index, int bit)
{
    return request->plan >> PLAN_BITS * index & bit;
}

static void find_values(const Request *request, const Given *givens, int count)
{
    for (int i = count - 1; i >= 0; i--) {
        Shape shape = givens[i].shape;
        bool is_kept = is_planned(request, i, PLAN_VALUE_IS_KEPT);
        const void *at = is_kept ? pop_packed(&shape, givens[i].size) : givens[i].value;
        givens[i].operand->pivots = at;
        givens[i].operand->now.value = view(at, shape, request->by_rows, 1);
        if (!givens[i].size)
            givens[i].operand->number = *(const real *)givens[i].value;
    }
    for (int i = count - 1; i >= 0; i--) {
        Shape shape = givens[i].shape;
        const void *at = is_planned(request, i, PLAN_OLD_IS_KEPT) ? pop_packed(&shape, givens[i].size) : NULL;
        givens[i].operand->old = view(at, shape, request->by_rows, 1);
    }
}

static void run_rule(Rule *rule, const Call *call, const Request *request, const Given *givens, int count)
{
    find_values(request, givens, count);
    /* The library has rejected the arguments of a call with a negative status, and changed nothing. */
    for (int direction = 0; direction < request->directions && call->info >= 0; direction++) {
        for (int i = 0; i < count; i++) {
            Operand *operand = givens[i].operand;
            real *slope = givens[i].slope ? givens[i].slope + direction : NULL;
            operand->output = operand->now.slope =
                view(slope, givens[i].shape, request->by_rows, request->row);
            if (!is_planned(request, i, PLAN_WANTED))
                operand->output.at = NULL;
        }
        bool outer = open_scope();
        Steps steps;
        steps.count = 0;
        rule(&steps, call);
        take_steps(&steps, request->is_reverse);
        close_scope(outer);
    }
}

/* clang-format off */
#define NOTHING(...)

#define INTEGER_PARAMETER(kind, name)    int name,
#define SCALAR_PARAMETER(kind, name)     real name, real *name##_slope,
#define ARRAY_PARAMETER(kind, name, ...) kind##_PARAMETER(name)
#define IN_PARAMETER(name)               const real *name, real *name##_slope,
#define INOUT_PARAMETER                  IN_PARAMETER
#define OUT_PARAMETER                    IN_PARAMETER
#define PIVOTS_IN_PARAMETER(name)        const int *name,
#define PIVOTS_OUT_PARAMETER             PIVOTS_IN_PARAMETER
#define WORK_PARAMETER                   NOTHING
#define IWORK_PARAMETER                  NOTHING

#define INTEGER_TAKEN(kind, name) kind##_TAKEN(name)
#define INT_TAKEN(name)           (void)(name);
#define INFO_TAKEN(name)          call.name = name;
#define TRANS_TAKEN               INFO_TAKEN
#define UPLO_TAKEN                INFO_TAKEN
#define DIAG_TAKEN                INFO_TAKEN
#define SIDE_TAKEN                INFO_TAKEN
#define JOB_TAKEN                 INFO_TAKEN

#define SCALAR_GIVEN(kind, name)     {&call.name, &(name), name##_slope, 0, {RUN(1)}},
#define ARRAY_GIVEN(kind, name, ...) kind##_GIVEN(name, __VA_ARGS__)
#define IN_GIVEN(name, ...)          {&call.name, name, name##_slope, sizeof(real), {__VA_ARGS__}},
#define INOUT_GIVEN                  IN_GIVEN
#define OUT_GIVEN                    IN_GIVEN
#define PIVOTS_IN_GIVEN(name, ...)   {&call.name, name, NULL, sizeof(int), {__VA_ARGS__}},
#define PIVOTS_OUT_GIVEN             PIVOTS_IN_GIVEN
#define WORK_GIVEN                   NOTHING
#define IWORK_GIVEN                  NOTHING

#if IS_CBLAS
#define LAYOUT_PARAMETER int by_rows,
#else
#define LAYOUT_PARAMETER
enum { by_rows = 0 };
#endif

#define ENTRY_HEADER(name, LIST) \
    void name(int plan, LAYOUT_PARAMETER LIST(INTEGER_PARAMETER, SCALAR_PARAMETER, ARRAY_PARAMETER) \
              int nbdirs, int nbdirsmax)

#define DEFINE_ENTRY(name, LIST, rule, is_reverse) \
    ENTRY_HEADER(name, LIST); \
    ENTRY_HEADER(name, LIST) \
    { \
        Call call = {.alpha.number = 1, .beta.number = 1}; \
        LIST(INTEGER_TAKEN, NOTHING, NOTHING) \
        const Given givens[] = {LIST(NOTHING, SCALAR_GIVEN, ARRAY_GIVEN)}; \
        run_rule(rule, &call, &(Request){plan, by_rows, nbdirs, nbdirsmax, is_reverse}, givens, \
                 sizeof givens / sizeof *givens); \
    }

#define DEFINE_ENTRIES(name, LIST, rule, equations) \
    DEFINE_ENTRY(ENTRY_NAME(name##_d), LIST, rule, false) \
    DEFINE_ENTRY(ENTRY_NAME(name##_b), LIST, rule, true)
/* clang-format on */

/* ---- What BLAS and LAPACK share ---- */

/* As it applies from the left. */
static Dual triangle_of(const Call *call)
{
    Dual triangle = turned(call->a.now, call->transa != call->side);
    return call->diag ? (Dual){strict(triangle.value), strict(triangle.slope)} : triangle;
}

static void triangular_solve(Steps *steps, const Call *call)
{
    Dual triangle = triangle_of(call);
    Dual b = turned(call->b.now, call->side);
    if (call->info)
        return;
    scale(steps, b.slope, call->alpha.number);
    spread(steps, call->b.output, 1, call->alpha.now.slope, call->b.old);
    if (call->alpha.number != 0 || call->alpha.now.slope.at)
        solve_triangle(steps, triangle, b.slope, b.value);
}
