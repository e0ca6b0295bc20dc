/* Checks the derivatives of each head in CASES(X), a routine `(x, y)` with 8 of each on every rank.
 *
 * The tangent must match central differences, and the adjoint the tangent by the dot-product identity. The
 * adjoint runs again with checkpoints, on schedules that differ from rank to rank.
 */
#define _POSIX_C_SOURCE 200809L
#include <adjoin.h>
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef FORTRAN
#define NAMED(name) name##_
#define COUNT(number)                                                                                        \
    &(int)                                                                                                   \
    {                                                                                                        \
        number                                                                                               \
    }
typedef int *Count;
#else
#define NAMED(name) name
#define COUNT(number) number
typedef int Count;
#endif

enum { N = 8, WIDTH = 3, DIRECTIONS = 2 };

typedef void Original(const double *x, double *y);
typedef void Derivative(const double *x, double *xd, double *y, double *yd);
typedef void Wide(const double *x, double xd[N][WIDTH], double *y, double yd[N][WIDTH], Count directions);

/* With MORE, there are those from -multi and -sweeps too. */
#define DECLARE(name)                                                                                        \
    Original NAMED(name);                                                                                    \
    Derivative NAMED(name##_d), NAMED(name##_b), NAMED(name##_fwd), NAMED(name##_bwd);                       \
    Wide NAMED(name##_dv), NAMED(name##_bv);
#ifdef MORE
#define OTHERS(name) NAMED(name##_fwd), NAMED(name##_bwd), NAMED(name##_dv), NAMED(name##_bv)
#else
#define OTHERS(name) NULL, NULL, NULL, NULL
#endif
#define ROW(name) {#name, NAMED(name), NAMED(name##_d), NAMED(name##_b), OTHERS(name)},
CASES(DECLARE)

typedef struct {
    const char *name;
    Original *original;
    Derivative *tangent, *adjoint, *forward, *backward;
    Wide *tangents, *adjoints;
} Case;

static int rank, failures;
static size_t replayed;

static double dot(const double *a, const double *b)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i] * b[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static void expect(const Case *test, const char *what, double found, double wanted, double tolerance)
{
    if (fabs(found - wanted) <= tolerance * (1 + fabs(wanted)))
        return;
    printf("%s, rank %d: %s is %.15g, not %.15g\n", test->name, rank, what, found, wanted);
    failures++;
}

static void fill(double *values, double seed)
{
    for (int i = 0; i < N; i++)
        values[i] = 1 + 0.6 * sin(seed + 1.7 * i + 2.3 * rank * (i + 1));
}

static void find_gradient(const Case *test, const double *x, double *gradient)
{
    double y[N] = {0}, seed[N];
    fill(seed, 3);
    for (int i = 0; i < N; i++)
        gradient[i] = 0;
    test->adjoint(x, gradient, y, seed);
}

/* Direction d is d + 1 times the one that has been checked. */
static void check_rows(const Case *test, Wide *routine, const double *x, const double *seed,
                       const double *wanted)
{
    double y[N] = {0}, given[N][WIDTH] = {{0}}, found[N][WIDTH] = {{0}};
    for (int i = 0; i < N; i++)
        for (int d = 0; d < DIRECTIONS; d++)
            given[i][d] = (d + 1) * seed[i];
    bool is_tangent = routine == test->tangents;
    routine(x, is_tangent ? given : found, y, is_tangent ? found : given, COUNT(DIRECTIONS));
    for (int i = 0; i < N; i++)
        for (int d = 0; d < DIRECTIONS; d++)
            expect(test, is_tangent ? "a row of tangents" : "a row of adjoints", found[i][d],
                   (d + 1) * wanted[i], 1e-6);
}

static void check_sweeps(const Case *test, const double *x, const double *wanted)
{
    double y[N] = {0}, seed[N], gradient[N];
    test->forward(x, gradient, y, seed);
    for (int sweep = 0; sweep < 2; sweep++) {
        fill(seed, 3);
        for (int i = 0; i < N; i++)
            gradient[i] = 0;
        test->backward(x, gradient, y, seed);
        for (int i = 0; i < N; i++)
            expect(test, "a gradient from a recording", gradient[i], wanted[i], 1e-6);
    }
}

static void check(const Case *test)
{
    const double step = 1e-4;
    double x[N], direction[N], seed[N], moved[N], y[3][N] = {{0}}, tangent[N] = {0}, gradient[N], again[N];
    fill(x, 0);
    fill(direction, 2);
    fill(seed, 3);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < N; i++)
            moved[i] = x[i] + (side ? step : -step) * direction[i];
        test->original(moved, y[side]);
    }
    test->tangent(x, direction, y[2], tangent);
    for (int i = 0; i < N; i++) {
        expect(test, "a value", y[2][i], (y[0][i] + y[1][i]) / 2, 1e-5);
        expect(test, "a tangent", tangent[i], (y[1][i] - y[0][i]) / (2 * step), 1e-5);
    }
    find_gradient(test, x, gradient);
    expect(test, "the adjoint's product", dot(gradient, direction), dot(seed, tangent), 1e-7);
    for (int round = 0; round < 3; round++) {
        setenv("ADJOIN_CHECKPOINTS", (const char *[]){"1", "3", "100"}[(rank + round) % 3], 1);
        if ((rank + round) % 3 == 2)
            unsetenv("ADJOIN_CHECKPOINTS");
        adjoin_release();
        find_gradient(test, x, again);
        replayed += adjoin_recomputed();
        for (int i = 0; i < N; i++)
            expect(test, "a gradient with checkpoints", again[i], gradient[i], 1e-9);
    }
    unsetenv("ADJOIN_CHECKPOINTS");
    adjoin_release();
    if (test->tangents) {
        check_sweeps(test, x, gradient);
        check_rows(test, test->tangents, x, direction, tangent);
        check_rows(test, test->adjoints, x, seed, gradient);
    }
}

int main(int argc, char **argv)
{
    static const Case cases[] = {CASES(ROW)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check(&cases[i]);
    if (rank == 0)
        printf("%zu heads checked, and %zu trips run again\n", sizeof cases / sizeof *cases, replayed);
    MPI_Finalize();
    adjoin_release();
    return failures > 0;
}
