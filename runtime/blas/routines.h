/* The routines of BLAS and LAPACK that have rules. The compiler and the runtime both read this table.
 *
 * A list of arguments takes three macros, for an integer or option, a real scalar and an array. Each gets the
 * argument's kind and name. An option is 1 for a transpose, a lower triangle, a unit diagonal, the right side
 * or eigenvectors. `by_rows` is CBLAS's row-major layout.
 *
 * For `dgemm`, the runtime defines adjoin_dgemm_d and adjoin_dgemm_b, and the same for `cblas_dgemm`. They
 * take a plan; CBLAS's `by_rows`; the arguments but for workspaces, with each real's derivative after it; and
 * the number of directions and the length of a row.
 */
#ifndef ADJOIN_BLAS_ROUTINES_H
#define ADJOIN_BLAS_ROUTINES_H

/* A plan has a digit for each real and array, the first lowest. */
enum {
    PLAN_BITS = 3,
    PLAN_WANTED = 1,        /* its derivative is to be set */
    PLAN_OLD_IS_KEPT = 2,   /* its value on entry is on the stack */
    PLAN_VALUE_IS_KEPT = 4, /* and so is its value on exit */
};

/* clang-format off */

/* An array's shape: its storage; its rows and columns; the diagonals below and above the main one; and then the
 * length, number and stride of its runs in memory. */
#define VECTOR(n, inc)                AS_VECTOR, n, 1, ALL, ALL, 1, ((inc) == 0 ? 0 < (n) : (n)), inc
#define RUN(n)                        AS_VECTOR, n, 1, ALL, ALL, 1, n, 1
#define BLOCK(m, n, below, above, ld) AS_DENSE, m, n, below, above, (by_rows ? (n) : (m)), (by_rows ? (m) : (n)), ld
#define DENSE(m, n, ld)               BLOCK(m, n, ALL, ALL, ld)
#define TURNED(trans, m, n, ld)       DENSE((trans ? n : m), (trans ? m : n), ld)
#define HALF(n, ld)                   AS_DENSE, n, n, (uplo ? ALL : 0), (uplo ? 0 : ALL), n, n, ld
#define BAND(m, n, below, above, ld)  AS_BAND, m, n, below, above, (below) + (above) + 1, (by_rows ? (m) : (n)), ld
#define HALF_BAND(n, k, ld)           AS_BAND, n, n, (uplo ? k : 0), (uplo ? 0 : k), k + 1, n, ld
#define PACKED(n)                     AS_PACKED, n, n, (uplo ? ALL : 0), (uplo ? 0 : ALL), 1, n * (n + 1L) / 2, 1

/* Some do nothing with an increment below 1, with an empty matrix, or when asked for a workspace's size. */
#define IF_ASCENDING(n, inc)     (0 < inc ? n : 0)
#define IF_NOT_EMPTY(length)     (m == 0 || n == 0 ? 0 : length)
#define IF_NO_QUERY(length)      (lwork == -1 ? 0 : length)
#define IF_NEITHER_QUERY(length) (lwork == -1 || liwork == -1 ? 0 : length)
#define WORK_RUN(length)         RUN((length < 1 ? 1 : length))

/* ---- Level 1 ---- */

#define STRIDED(I, A, kind, name, n) A(kind, name, VECTOR(n, inc##name)) I(INT, inc##name)

#define AXPY(I, R, A)   I(INT, n) R(SCALAR, alpha) STRIDED(I, A, IN, a, n) STRIDED(I, A, INOUT, b, n)
#define COPY(I, R, A)   I(INT, n) STRIDED(I, A, IN, a, n) STRIDED(I, A, OUT, b, n)
#define SWAP(I, R, A)   I(INT, n) STRIDED(I, A, INOUT, a, n) STRIDED(I, A, INOUT, b, n)
#define SCAL(I, R, A)   I(INT, n) R(SCALAR, alpha) STRIDED(I, A, INOUT, a, IF_ASCENDING(n, inca))
#define DOT(I, R, A)    I(INT, n) STRIDED(I, A, IN, a, n) STRIDED(I, A, IN, b, n) R(RESULT, result)
#define NRM2(I, R, A)   I(INT, n) STRIDED(I, A, IN, a, n) R(RESULT, result)
#define ASUM(I, R, A)   I(INT, n) STRIDED(I, A, IN, a, IF_ASCENDING(n, inca)) R(RESULT, result)
#define IAMAX(I, R, A)  I(INT, n) STRIDED(I, A, IN, a, IF_ASCENDING(n, inca)) I(POSITION, result)
#define ROT(I, R, A)    SWAP(I, R, A) R(SCALAR, c) R(SCALAR, s)
#define ROTG(I, R, A)   A(INOUT, a, RUN(1)) A(INOUT, b, RUN(1)) A(OUT, c, RUN(1)) A(OUT, s, RUN(1))

#define ROTG_TERMS  "!b' + !a' + !c' + !s';"

/* Each row has a name, the arguments, the runtime's rule, and equations as in src/rules/formulas.h. */
#define VECTOR_ROUTINES(X) \
    X(axpy,  AXPY,   add_multiple,      "b = alpha*a + b") \
    X(copy,  COPY,   copy,              "b = a") \
    X(swap,  SWAP,   swap,              "a = b; b = a") \
    X(scal,  SCAL,   rescale,           "a = alpha*a") \
    X(dot,   DOT,    dot_product,       "result = a*b") \
    X(nrm2,  NRM2,   norm,              "result = !a + !result'") \
    X(asum,  ASUM,   sum_of_magnitudes, "result = !a") \
    X(rot,   ROT,    rotate,            "a = c*a + s*b; b = c*b + s*a") \
    X(rotg,  ROTG,   make_rotation,     "a =" ROTG_TERMS "b =" ROTG_TERMS "c =" ROTG_TERMS "s =" ROTG_TERMS)

/* ---- Levels 2 and 3 ---- */

#define LEADING(I, A, kind, name, ...) A(kind, name, __VA_ARGS__) I(INT, ld##name)

#define TIMES_VECTOR(I, R, A, columns, rows) \
    STRIDED(I, A, IN, b, columns) R(SCALAR, beta) STRIDED(I, A, INOUT, c, rows)
#define GENERAL_VECTORS(I, R, A) TIMES_VECTOR(I, R, A, IF_NOT_EMPTY(transa ? m : n), IF_NOT_EMPTY(transa ? n : m))
#define TRIANGLE_OPTIONS(I)      I(UPLO, uplo) I(TRANS, transa) I(DIAG, diag)
#define ONE_VECTOR(I, R, A)      I(UPLO, uplo) I(INT, n) R(SCALAR, alpha) STRIDED(I, A, IN, a, n)
#define RANK_K(I, R, A)          I(UPLO, uplo) I(TRANS, transa) I(INT, n) I(INT, k) R(SCALAR, alpha) \
                                 LEADING(I, A, IN, a, TURNED(transa, n, k, lda))

#define GEMV(I, R, A)  I(TRANS, transa) I(INT, m) I(INT, n) R(SCALAR, alpha) LEADING(I, A, IN, a, DENSE(m, n, lda)) \
                       GENERAL_VECTORS(I, R, A)
#define GBMV(I, R, A)  I(TRANS, transa) I(INT, m) I(INT, n) I(INT, kl) I(INT, ku) R(SCALAR, alpha) \
                       LEADING(I, A, IN, a, BAND(m, n, kl, ku, lda)) GENERAL_VECTORS(I, R, A)
#define SYMV(I, R, A)  I(UPLO, uplo) I(INT, n) R(SCALAR, alpha) LEADING(I, A, IN, a, HALF(n, lda)) \
                       TIMES_VECTOR(I, R, A, n, n)
#define SBMV(I, R, A)  I(UPLO, uplo) I(INT, n) I(INT, k) R(SCALAR, alpha) LEADING(I, A, IN, a, HALF_BAND(n, k, lda)) \
                       TIMES_VECTOR(I, R, A, n, n)
#define SPMV(I, R, A)  I(UPLO, uplo) I(INT, n) R(SCALAR, alpha) A(IN, a, PACKED(n)) TIMES_VECTOR(I, R, A, n, n)
#define TRMV(I, R, A)  TRIANGLE_OPTIONS(I) I(INT, n) LEADING(I, A, IN, a, HALF(n, lda)) STRIDED(I, A, INOUT, b, n)
#define TBMV(I, R, A)  TRIANGLE_OPTIONS(I) I(INT, n) I(INT, k) LEADING(I, A, IN, a, HALF_BAND(n, k, lda)) \
                       STRIDED(I, A, INOUT, b, n)
#define TPMV(I, R, A)  TRIANGLE_OPTIONS(I) I(INT, n) A(IN, a, PACKED(n)) STRIDED(I, A, INOUT, b, n)
#define GER(I, R, A)   I(INT, m) I(INT, n) R(SCALAR, alpha) STRIDED(I, A, IN, a, m) STRIDED(I, A, IN, b, n) \
                       LEADING(I, A, INOUT, c, DENSE(m, n, ldc))
#define SYR(I, R, A)   ONE_VECTOR(I, R, A) LEADING(I, A, INOUT, c, HALF(n, ldc))
#define SPR(I, R, A)   ONE_VECTOR(I, R, A) A(INOUT, c, PACKED(n))
#define SYR2(I, R, A)  ONE_VECTOR(I, R, A) STRIDED(I, A, IN, b, n) LEADING(I, A, INOUT, c, HALF(n, ldc))
#define SPR2(I, R, A)  ONE_VECTOR(I, R, A) STRIDED(I, A, IN, b, n) A(INOUT, c, PACKED(n))
#define GEMM(I, R, A)  I(TRANS, transa) I(TRANS, transb) I(INT, m) I(INT, n) I(INT, k) R(SCALAR, alpha) \
                       LEADING(I, A, IN, a, TURNED(transa, m, k, lda)) LEADING(I, A, IN, b, TURNED(transb, k, n, ldb)) \
                       R(SCALAR, beta) LEADING(I, A, INOUT, c, DENSE(m, n, ldc))
#define SYMM(I, R, A)  I(SIDE, side) I(UPLO, uplo) I(INT, m) I(INT, n) R(SCALAR, alpha) \
                       LEADING(I, A, IN, a, HALF((side ? n : m), lda)) LEADING(I, A, IN, b, DENSE(m, n, ldb)) \
                       R(SCALAR, beta) LEADING(I, A, INOUT, c, DENSE(m, n, ldc))
#define SYRK(I, R, A)  RANK_K(I, R, A) R(SCALAR, beta) LEADING(I, A, INOUT, c, HALF(n, ldc))
#define SYR2K(I, R, A) RANK_K(I, R, A) LEADING(I, A, IN, b, TURNED(transa, n, k, ldb)) R(SCALAR, beta) \
                       LEADING(I, A, INOUT, c, HALF(n, ldc))
#define TRMM(I, R, A)  I(SIDE, side) TRIANGLE_OPTIONS(I) I(INT, m) I(INT, n) R(SCALAR, alpha) \
                       LEADING(I, A, IN, a, HALF((side ? n : m), lda)) LEADING(I, A, INOUT, b, DENSE(m, n, ldb))

#define UPDATE "c = alpha*a*b + beta*c"
#define SOLVE  "b = ~a*b' + !a"

#define MATRIX_ROUTINES(X) \
    X(gemv,  GEMV,  general_product,    UPDATE) \
    X(gbmv,  GBMV,  general_product,    UPDATE) \
    X(gemm,  GEMM,  general_product,    UPDATE) \
    X(symv,  SYMV,  symmetric_product,  UPDATE) \
    X(sbmv,  SBMV,  symmetric_product,  UPDATE) \
    X(spmv,  SPMV,  symmetric_product,  UPDATE) \
    X(symm,  SYMM,  symmetric_product,  UPDATE) \
    X(trmv,  TRMV,  triangular_product, "b = a*b") \
    X(tbmv,  TBMV,  triangular_product, "b = a*b") \
    X(tpmv,  TPMV,  triangular_product, "b = a*b") \
    X(trmm,  TRMM,  triangular_product, "b = alpha*a*b") \
    X(trsv,  TRMV,  triangular_solve,   SOLVE) \
    X(tbsv,  TBMV,  triangular_solve,   SOLVE) \
    X(tpsv,  TPMV,  triangular_solve,   SOLVE) \
    X(trsm,  TRMM,  triangular_solve,   SOLVE "+ alpha*b") \
    X(ger,   GER,   outer_product,      "c = alpha*a*b + c") \
    X(syr,   SYR,   add_square,         "c = alpha*a*a + c") \
    X(spr,   SPR,   add_square,         "c = alpha*a*a + c") \
    X(syrk,  SYRK,  add_square,         "c = alpha*a*a + beta*c") \
    X(syr2,  SYR2,  add_both_products,  "c = alpha*a*b + c") \
    X(spr2,  SPR2,  add_both_products,  "c = alpha*a*b + c") \
    X(syr2k, SYR2K, add_both_products,  UPDATE)

/* ---- LAPACK ---- */

#define LEAST(m, n)               (m < n ? m : n)
#define RIGHT_SIDES(I, A)         LEADING(I, A, INOUT, b, DENSE(n, nrhs, ldb)) I(INFO, info)
#define BAND_LU(I, A, kind, m)    LEADING(I, A, kind, a, BAND(m, n, kl, kl + ku, lda))
#define DIAGONALS(A, kind)        A(kind, dl, RUN(n - 1)) A(kind, d, RUN(n)) A(kind, du, RUN(n - 1))
#define WORKSPACE(I, A)           A(WORK, work, WORK_RUN(lwork)) I(INT, lwork)
#define DENSE_SYSTEM(I, A, kind)  I(INT, n) I(INT, nrhs) LEADING(I, A, kind, a, HALF(n, lda)) RIGHT_SIDES(I, A)
#define PACKED_SYSTEM(I, A, kind) I(INT, n) I(INT, nrhs) A(kind, a, PACKED(n)) RIGHT_SIDES(I, A)
#define BAND_SYSTEM(I, A, kind)   I(INT, n) I(INT, k) I(INT, nrhs) LEADING(I, A, kind, a, HALF_BAND(n, k, lda)) \
                                  RIGHT_SIDES(I, A)
#define EIGENPROBLEM(I, A, order) I(JOB, jobz) I(UPLO, uplo) I(INT, n) \
                                  LEADING(I, A, INOUT, a, DENSE(order, order, lda)) A(OUT, w, RUN(order)) WORKSPACE(I, A)

#define GETRF(I, R, A) I(INT, m) I(INT, n) LEADING(I, A, INOUT, a, DENSE(m, n, lda)) \
                       A(PIVOTS_OUT, ipiv, RUN(LEAST(m, n))) I(INFO, info)
#define GETRS(I, R, A) I(TRANS, transa) I(INT, n) I(INT, nrhs) LEADING(I, A, IN, a, DENSE(n, n, lda)) \
                       A(PIVOTS_IN, ipiv, RUN(n)) RIGHT_SIDES(I, A)
#define GESV(I, R, A)  I(INT, n) I(INT, nrhs) LEADING(I, A, INOUT, a, DENSE(n, n, lda)) A(PIVOTS_OUT, ipiv, RUN(n)) \
                       RIGHT_SIDES(I, A)
#define GETRI(I, R, A) I(INT, n) LEADING(I, A, INOUT, a, DENSE(IF_NO_QUERY(n), IF_NO_QUERY(n), lda)) \
                       A(PIVOTS_IN, ipiv, RUN(IF_NO_QUERY(n))) WORKSPACE(I, A) I(INFO, info)
#define POTRF(I, R, A) I(UPLO, uplo) I(INT, n) LEADING(I, A, INOUT, a, HALF(n, lda)) I(INFO, info)
#define PPTRF(I, R, A) I(UPLO, uplo) I(INT, n) A(INOUT, a, PACKED(n)) I(INFO, info)
#define PBTRF(I, R, A) I(UPLO, uplo) I(INT, n) I(INT, k) LEADING(I, A, INOUT, a, HALF_BAND(n, k, lda)) I(INFO, info)
#define POTRS(I, R, A) I(UPLO, uplo) DENSE_SYSTEM(I, A, IN)
#define PPTRS(I, R, A) I(UPLO, uplo) PACKED_SYSTEM(I, A, IN)
#define PBTRS(I, R, A) I(UPLO, uplo) BAND_SYSTEM(I, A, IN)
#define POSV(I, R, A)  I(UPLO, uplo) DENSE_SYSTEM(I, A, INOUT)
#define PPSV(I, R, A)  I(UPLO, uplo) PACKED_SYSTEM(I, A, INOUT)
#define PBSV(I, R, A)  I(UPLO, uplo) BAND_SYSTEM(I, A, INOUT)
#define TRTRS(I, R, A) TRIANGLE_OPTIONS(I) DENSE_SYSTEM(I, A, IN)
#define TPTRS(I, R, A) TRIANGLE_OPTIONS(I) PACKED_SYSTEM(I, A, IN)
#define TBTRS(I, R, A) TRIANGLE_OPTIONS(I) BAND_SYSTEM(I, A, IN)
#define TRTRI(I, R, A) I(UPLO, uplo) I(DIAG, diag) I(INT, n) LEADING(I, A, INOUT, a, HALF(n, lda)) I(INFO, info)
#define GBTRF(I, R, A) I(INT, m) I(INT, n) I(INT, kl) I(INT, ku) BAND_LU(I, A, INOUT, m) \
                       A(PIVOTS_OUT, ipiv, RUN(LEAST(m, n))) I(INFO, info)
#define GBTRS(I, R, A) I(TRANS, transa) I(INT, n) I(INT, kl) I(INT, ku) I(INT, nrhs) BAND_LU(I, A, IN, n) \
                       A(PIVOTS_IN, ipiv, RUN(n)) RIGHT_SIDES(I, A)
#define GBSV(I, R, A)  I(INT, n) I(INT, kl) I(INT, ku) I(INT, nrhs) BAND_LU(I, A, INOUT, n) \
                       A(PIVOTS_OUT, ipiv, RUN(n)) RIGHT_SIDES(I, A)
#define GTTRF(I, R, A) I(INT, n) DIAGONALS(A, INOUT) A(OUT, du2, RUN(n - 2)) A(PIVOTS_OUT, ipiv, RUN(n)) I(INFO, info)
#define GTTRS(I, R, A) I(TRANS, transa) I(INT, n) I(INT, nrhs) DIAGONALS(A, IN) A(IN, du2, RUN(n - 2)) \
                       A(PIVOTS_IN, ipiv, RUN(n)) RIGHT_SIDES(I, A)
#define GTSV(I, R, A)  I(INT, n) I(INT, nrhs) DIAGONALS(A, INOUT) RIGHT_SIDES(I, A)
#define GELS(I, R, A)  I(TRANS, transa) I(INT, m) I(INT, n) I(INT, nrhs) \
                       LEADING(I, A, INOUT, a, DENSE(IF_NO_QUERY(m), IF_NO_QUERY(n), lda)) \
                       LEADING(I, A, INOUT, b, DENSE((m < n ? n : m), IF_NO_QUERY(nrhs), ldb)) \
                       WORKSPACE(I, A) I(INFO, info)
#define SYEV(I, R, A)  EIGENPROBLEM(I, A, IF_NO_QUERY(n)) I(INFO, info)
#define SYEVD(I, R, A) EIGENPROBLEM(I, A, IF_NEITHER_QUERY(n)) A(IWORK, iwork, WORK_RUN(liwork)) I(INT, liwork) \
                       I(INFO, info)

#define FACTORS     "a = !a' + !info'"
#define PIVOTED     "a = !a' + !ipiv'"
#define INVERSE     "a = !a + !a' + !info'"
#define DRIVER      "b = ~a*b' + !a' + !info'"
#define GTTRF_TERMS "!dl' + !d' + !du' + !du2' + !ipiv';"
#define GTSV_TERMS  "!dl + !d + !du + !info';"
#define EIGEN_TERMS "!a + !a' + !w' + !info';"

#define LAPACK_ROUTINES(X) \
    X(getrf, GETRF, factor_lu,          PIVOTED) \
    X(getrs, GETRS, solve_by_lu,        SOLVE "+ !ipiv") \
    X(gesv,  GESV,  solve_general,      DRIVER "+ !ipiv';" PIVOTED) \
    X(getri, GETRI, invert_by_lu,       INVERSE "+ !ipiv") \
    X(potrf, POTRF, factor_cholesky,    FACTORS) \
    X(pptrf, PPTRF, factor_cholesky,    FACTORS) \
    X(pbtrf, PBTRF, factor_cholesky,    FACTORS) \
    X(potrs, POTRS, solve_by_cholesky,  SOLVE) \
    X(pptrs, PPTRS, solve_by_cholesky,  SOLVE) \
    X(pbtrs, PBTRS, solve_by_cholesky,  SOLVE) \
    X(posv,  POSV,  solve_positive,     DRIVER ";" FACTORS) \
    X(ppsv,  PPSV,  solve_positive,     DRIVER ";" FACTORS) \
    X(pbsv,  PBSV,  solve_positive,     DRIVER ";" FACTORS) \
    X(potri, POTRF, invert_by_cholesky, INVERSE) \
    X(trtrs, TRTRS, triangular_solve,   SOLVE "+ !info'") \
    X(tptrs, TPTRS, triangular_solve,   SOLVE "+ !info'") \
    X(tbtrs, TBTRS, triangular_solve,   SOLVE "+ !info'") \
    X(trtri, TRTRI, invert_triangle,    INVERSE) \
    X(gbtrf, GBTRF, factor_band,        PIVOTED) \
    X(gbtrs, GBTRS, solve_by_band,      SOLVE "+ !ipiv") \
    X(gbsv,  GBSV,  solve_band,         DRIVER "+ !ipiv';" PIVOTED) \
    X(gttrf, GTTRF, factor_tridiagonal, "dl =" GTTRF_TERMS "d =" GTTRF_TERMS "du =" GTTRF_TERMS "du2 =" GTTRF_TERMS) \
    X(gttrs, GTTRS, solve_by_diagonals, "b = ~dl*~d*~du*~du2*b' + !dl + !d + !du + !du2 + !ipiv") \
    X(gtsv,  GTSV,  solve_tridiagonal,  "b = !b' +" GTSV_TERMS "dl =" GTSV_TERMS "d =" GTSV_TERMS "du =" GTSV_TERMS) \
    X(gels,  GELS,  least_squares,      "b = !a + !a' + !b + !b' + !info';" FACTORS) \
    X(syev,  SYEV,  symmetric_eigen,    "w =" EIGEN_TERMS "a =" EIGEN_TERMS) \
    X(syevd, SYEVD, symmetric_eigen,    "w =" EIGEN_TERMS "a =" EIGEN_TERMS)

/* clang-format on */

#endif
