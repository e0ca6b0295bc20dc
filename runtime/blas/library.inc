/* The few routines of BLAS that the rules call, by the interface that the user's own program calls.
 *
 * The including file defines `real`, IS_CBLAS, and NAMED, which puts the precision's letter between two
 * words.
 */
#include <stdbool.h>
#include <stddef.h>

#if IS_CBLAS

#define ENTRY_NAME(name) NAMED(adjoin_cblas_, name)

enum { BY_COLUMNS = 102, NO_TRANSPOSE = 111, UPPER = 121, NOT_UNIT = 131, LEFT = 141 };

typedef void TriangleRoutine(int, int, int, int, int, int, int, real, const real *, int, real *, int);
TriangleRoutine NAMED(cblas_, trsm), NAMED(cblas_, trmm);
void NAMED(cblas_, axpy)(int, real, const real *, int, real *, int);
real NAMED(cblas_, dot)(int, const real *, int, const real *, int);
void NAMED(cblas_, gemv)(int, int, int, int, real, const real *, int, const real *, int, real, real *, int);
void NAMED(cblas_, gemm)(int, int, int, int, int, int, real, const real *, int, const real *, int, real,
                         real *, int);

#define CALL(name, ...) NAMED(cblas_, name)(__VA_ARGS__)
#define CALL_MATRIX(name, lengths, ...) CALL(name, BY_COLUMNS, __VA_ARGS__)
#define PASS(number) (number)
#define OPTION(is_set, letters, unset) ((unset) + (is_set))

#else

#define ENTRY_NAME(name) NAMED(adjoin_, name)

typedef const char *Letter;
typedef const int *Integer;
typedef const real *Reals;
typedef void TriangleRoutine(Letter, Letter, Letter, Letter, Integer, Integer, Reals, Reals, Integer, real *,
                             Integer, size_t, size_t, size_t, size_t);
TriangleRoutine NAMED(, trsm_), NAMED(, trmm_);
void NAMED(, axpy_)(Integer, Reals, Reals, Integer, real *, Integer);
real NAMED(, dot_)(Integer, Reals, Integer, Reals, Integer);
void NAMED(, gemv_)(Letter, Integer, Integer, Reals, Reals, Integer, Reals, Integer, Reals, real *, Integer,
                    size_t);
void NAMED(, gemm_)(Letter, Letter, Integer, Integer, Integer, Reals, Reals, Integer, Reals, Integer, Reals,
                    real *, Integer, size_t, size_t);

#define CALL(name, ...) NAMED(, name##_)(__VA_ARGS__)
#define UNBRACKETED(...) __VA_ARGS__
#define CALL_MATRIX(name, lengths, ...) CALL(name, __VA_ARGS__, UNBRACKETED lengths)
#define PASS(number) (&(number))
#define OPTION(is_set, letters, unset) (&(letters)[is_set])

#endif

#define TRANSPOSE(is_set) OPTION(is_set, "NT", NO_TRANSPOSE)

static const real one = 1;

static void library_axpy(int n, real factor, const real *x, int x_step, real *y, int y_step)
{
    CALL(axpy, PASS(n), PASS(factor), x, PASS(x_step), y, PASS(y_step));
}

static real library_dot(int n, const real *x, int x_step, const real *y, int y_step)
{
    return CALL(dot, PASS(n), x, PASS(x_step), y, PASS(y_step));
}

static void library_gemv(bool turns, int m, int n, real factor, const real *a, int lda, const real *x,
                         int x_step, real *y, int y_step)
{
    CALL_MATRIX(gemv, (1), TRANSPOSE(turns), PASS(m), PASS(n), PASS(factor), a, PASS(lda), x, PASS(x_step),
                PASS(one), y, PASS(y_step));
}

static void library_gemm(bool turns_a, bool turns_b, int m, int n, int k, real factor, const real *a, int lda,
                         const real *b, int ldb, real *c, int ldc)
{
    CALL_MATRIX(gemm, (1, 1), TRANSPOSE(turns_a), TRANSPOSE(turns_b), PASS(m), PASS(n), PASS(k), PASS(factor),
                a, PASS(lda), b, PASS(ldb), PASS(one), c, PASS(ldc));
}

static void library_triangle(bool is_solve, bool is_right, bool is_lower, bool turns, bool is_unit, int m,
                             int n, const real *a, int lda, real *b, int ldb)
{
#define TRIANGLE(name)                                                                                       \
    CALL_MATRIX(name, (1, 1, 1, 1), OPTION(is_right, "LR", LEFT), OPTION(is_lower, "UL", UPPER),             \
                TRANSPOSE(turns), OPTION(is_unit, "NU", NOT_UNIT), PASS(m), PASS(n), PASS(one), a,           \
                PASS(lda), b, PASS(ldb))
    if (is_solve)
        TRIANGLE(trsm);
    else
        TRIANGLE(trmm);
}
