/* Every routine with a rule, in the precision `real`. */
void LAPACK(getrf)(int *, int *, real *, int *, int *, int *);
void LAPACK(getrs)(const char *, int *, int *, real *, int *, int *, real *, int *, int *, size_t);
void LAPACK(gesv)(int *, int *, real *, int *, int *, real *, int *, int *);
void LAPACK(getri)(int *, real *, int *, int *, real *, int *, int *);
void LAPACK(potrf)(const char *, int *, real *, int *, int *, size_t);
void LAPACK(potrs)(const char *, int *, int *, real *, int *, real *, int *, int *, size_t);
void LAPACK(pptrf)(const char *, int *, real *, int *, size_t);
void LAPACK(pptrs)(const char *, int *, int *, real *, real *, int *, int *, size_t);
void LAPACK(pbtrf)(const char *, int *, int *, real *, int *, int *, size_t);
void LAPACK(pbtrs)(const char *, int *, int *, int *, real *, int *, real *, int *, int *, size_t);
void LAPACK(posv)(const char *, int *, int *, real *, int *, real *, int *, int *, size_t);
void LAPACK(ppsv)(const char *, int *, int *, real *, real *, int *, int *, size_t);
void LAPACK(pbsv)(const char *, int *, int *, int *, real *, int *, real *, int *, int *, size_t);
void LAPACK(potri)(const char *, int *, real *, int *, int *, size_t);
void LAPACK(trtrs)(const char *, const char *, const char *, int *, int *, real *, int *, real *, int *,
                   int *, size_t, size_t, size_t);
void LAPACK(tptrs)(const char *, const char *, const char *, int *, int *, real *, real *, int *, int *,
                   size_t, size_t, size_t);
void LAPACK(tbtrs)(const char *, const char *, const char *, int *, int *, int *, real *, int *, real *,
                   int *, int *, size_t, size_t, size_t);
void LAPACK(trtri)(const char *, const char *, int *, real *, int *, int *, size_t, size_t);
void LAPACK(gbtrf)(int *, int *, int *, int *, real *, int *, int *, int *);
void LAPACK(gbtrs)(const char *, int *, int *, int *, int *, real *, int *, int *, real *, int *, int *,
                   size_t);
void LAPACK(gbsv)(int *, int *, int *, int *, real *, int *, int *, real *, int *, int *);
void LAPACK(gttrf)(int *, real *, real *, real *, real *, int *, int *);
void LAPACK(gttrs)(const char *, int *, int *, real *, real *, real *, real *, int *, real *, int *, int *,
                   size_t);
void LAPACK(gtsv)(int *, int *, real *, real *, real *, real *, int *, int *);
void LAPACK(gels)(const char *, int *, int *, int *, real *, int *, real *, int *, real *, int *, int *,
                  size_t);
void LAPACK(syev)(const char *, const char *, int *, real *, int *, real *, real *, int *, int *, size_t,
                  size_t);
void LAPACK(syevd)(const char *, const char *, int *, real *, int *, real *, real *, int *, int *, int *,
                   int *, size_t, size_t);

/* Makes a diagonal dominant. Each step is `curve` longer than the one before. */
static void NAME(raise)(real *first, int step, int count, int curve)
{
    for (int i = 0; i < count; i++)
        first[i * step + curve * i * (i - 1) / 2] += 4;
}

/* The same next to the diagonal, so that rows are exchanged in pairs. */
static void NAME(raise_pairs)(real *below, real *above, real *diagonal, int step, int n)
{
    NAME(raise)(below, 2 * step, n / 2, 0);
    NAME(raise)(above, 2 * step, n / 2, 0);
    NAME(raise)(diagonal + (n - 1) * step, 0, n % 2, 0);
}

/* For the outputs that have no derivatives. */
static void NAME(clear)(int rows, int columns, real *a, int ld)
{
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            a[i + j * ld] = 0;
}

/* An eigenvector's sign is arbitrary. */
static void NAME(square)(real *a, int count)
{
    for (int i = 0; i < count; i++)
        a[i] *= a[i];
}

static void NAME(call)(int routine, int options, int n, real alpha, real beta, real *a, real *b, real *c)
{
    int first = options & 1, second = options & 2, by_rows = (options & 4) != 0,
        is_lower = (options & 8) != 0;
    int ld = n + MARGIN, m = n + 1, k = options & 16 ? 5 : 1, inc = options & 16 ? -2 : 1;
    int rows = second ? m : n, columns = by_rows ? m : n;
    int one = 1, two = 2, room = 2 * ROOM, info, pivots[LARGEST + 1], integers[2 * ROOM];
    real work[2 * ROOM];
    enum CBLAS_ORDER layout = by_rows ? CblasRowMajor : CblasColMajor;
    enum CBLAS_TRANSPOSE trans = first ? CblasTrans : CblasNoTrans;
    enum CBLAS_UPLO uplo = is_lower ? CblasLower : CblasUpper;
    enum CBLAS_DIAG diag = second ? CblasUnit : CblasNonUnit;
    enum CBLAS_SIDE side = options & 16 ? CblasRight : CblasLeft;
    const char *t = first ? "t" : "N", *u = is_lower ? "L" : "u", *d = second ? "U" : "N";
    switch (routine) {
    case 0:
        BLAS(axpy)(n, alpha, a, inc, b, 1);
        break;
    case 1:
        BLAS(copy)(n, a, 1, b, inc);
        break;
    case 2:
        BLAS(swap)(n, a, inc, b, 2);
        break;
    case 3:
        BLAS(scal)(n, alpha, b, 2);
        break;
    case 4:
        c[0] = BLAS(dot)(n, a, inc, b, 2);
        break;
    case 5:
        c[0] = BLAS(nrm2)(n, a, 2);
        break;
    case 6:
        c[0] = BLAS(asum)(n, a, 2);
        break;
    case 7:
        BLAS(rot)(n, a, inc, b, 1, alpha, beta);
        break;
    case 8:
        BLAS(rotg)(a + options, b, c, c + 1);
        break;
    case 9:
        BLAS(gemv)(layout, trans, m, n, alpha, a, ld, b, inc, beta, c, 2);
        break;
    case 10:
        BLAS(gbmv)(layout, trans, m, n, 2, 1, alpha, a, ld, b, inc, beta, c, 1);
        break;
    case 11:
        BLAS(gemm)(layout, trans, second ? CblasTrans : CblasNoTrans, m, n, k, alpha, a, ld, b, ld, beta, c,
                   ld);
        break;
    case 12:
        BLAS(symv)(layout, uplo, n, alpha, a, ld, b, inc, beta, c, 1);
        break;
    case 13:
        BLAS(sbmv)(layout, uplo, n, 2, alpha, a, ld, b, 1, beta, c, inc);
        break;
    case 14:
        BLAS(spmv)(layout, uplo, n, alpha, a, b, inc, beta, c, 1);
        break;
    case 15:
        BLAS(symm)(layout, side, uplo, m, n, alpha, a, ld, b, ld, beta, c, ld);
        break;
    case 16:
        BLAS(trmv)(layout, uplo, trans, diag, n, a, ld, b, inc);
        break;
    case 17:
        BLAS(tbmv)(layout, uplo, trans, diag, n, 2, a, ld, b, inc);
        break;
    case 18:
        BLAS(tpmv)(layout, uplo, trans, diag, n, a, b, inc);
        break;
    case 19:
        BLAS(trmm)(layout, side, uplo, trans, diag, m, n, alpha, a, ld, b, ld);
        break;
    case 20:
        NAME(raise)(a, ld + 1, m, 0);
        BLAS(trsv)(layout, uplo, trans, diag, n, a, ld, b, inc);
        break;
    case 21:
        is_lower = is_lower != by_rows;
        NAME(raise)(a + (is_lower ? 0 : 2), ld, n, 0);
        BLAS(tbsv)(layout, uplo, trans, diag, n, 2, a, ld, b, inc);
        break;
    case 22:
        is_lower = is_lower != by_rows;
        NAME(raise)(a, is_lower ? n : 2, n, is_lower ? -1 : 1);
        BLAS(tpsv)(layout, uplo, trans, diag, n, a, b, inc);
        break;
    case 23:
        NAME(raise)(a, ld + 1, m, 0);
        BLAS(trsm)(layout, side, uplo, trans, diag, m, n, alpha, a, ld, b, ld);
        break;
    case 24:
        BLAS(ger)(layout, m, n, alpha, a, inc, b, 1, c, ld);
        break;
    case 25:
        BLAS(syr)(layout, uplo, n, alpha, a, inc, c, ld);
        break;
    case 26:
        BLAS(spr)(layout, uplo, n, alpha, a, inc, c);
        break;
    case 27:
        BLAS(syrk)(layout, uplo, trans, n, k, alpha, a, ld, beta, c, ld);
        break;
    case 28:
        BLAS(syr2)(layout, uplo, n, alpha, a, inc, b, 1, c, ld);
        break;
    case 29:
        BLAS(spr2)(layout, uplo, n, alpha, a, inc, b, 1, c);
        break;
    case 30:
        BLAS(syr2k)(layout, uplo, trans, n, k, alpha, a, ld, b, ld, beta, c, ld);
        break;
    case 31:
        NAME(raise)(a + n - 1, ld - 1, n, 0);
        LAPACK(getrf)(&rows, &columns, a, &ld, pivots, &info);
        break;
    case 32:
        NAME(raise)(a + n - 1, ld - 1, n, 0);
        LAPACK(getrf)(&n, &n, a, &ld, pivots, &info);
        LAPACK(getrs)(t, &n, &k, a, &ld, pivots, b, &ld, &info, 1);
        break;
    case 33:
        NAME(raise)(a + n - 1, ld - 1, n, 0);
        LAPACK(gesv)(&n, &k, a, &ld, pivots, b, &ld, &info);
        break;
    case 34:
        NAME(raise)(a + n - 1, ld - 1, n, 0);
        LAPACK(getrf)(&n, &n, a, &ld, pivots, &info);
        LAPACK(getri)(&n, a, &ld, pivots, work, &room, &info);
        break;
    case 35:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(potrf)(u, &n, a, &ld, &info, 1);
        LAPACK(potrs)(u, &n, &k, a, &ld, b, &ld, &info, 1);
        break;
    case 36:
        NAME(raise)(a, is_lower ? n : 2, n, is_lower ? -1 : 1);
        LAPACK(pptrf)(u, &n, a, &info, 1);
        LAPACK(pptrs)(u, &n, &k, a, b, &ld, &info, 1);
        break;
    case 37:
        NAME(raise)(a + (is_lower ? 0 : 2), ld, n, 0);
        LAPACK(pbtrf)(u, &n, &two, a, &ld, &info, 1);
        LAPACK(pbtrs)(u, &n, &two, &k, a, &ld, b, &ld, &info, 1);
        break;
    case 38:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(posv)(u, &n, &k, a, &ld, b, &ld, &info, 1);
        break;
    case 39:
        NAME(raise)(a, is_lower ? n : 2, n, is_lower ? -1 : 1);
        LAPACK(ppsv)(u, &n, &k, a, b, &ld, &info, 1);
        break;
    case 40:
        NAME(raise)(a + (is_lower ? 0 : 2), ld, n, 0);
        LAPACK(pbsv)(u, &n, &two, &k, a, &ld, b, &ld, &info, 1);
        break;
    case 41:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(potrf)(u, &n, a, &ld, &info, 1);
        LAPACK(potri)(u, &n, a, &ld, &info, 1);
        break;
    case 42:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(trtrs)(u, t, d, &n, &k, a, &ld, b, &ld, &info, 1, 1, 1);
        break;
    case 43:
        NAME(raise)(a, is_lower ? n : 2, n, is_lower ? -1 : 1);
        LAPACK(tptrs)(u, t, d, &n, &k, a, b, &ld, &info, 1, 1, 1);
        break;
    case 44:
        NAME(raise)(a + (is_lower ? 0 : 2), ld, n, 0);
        LAPACK(tbtrs)(u, t, d, &n, &two, &k, a, &ld, b, &ld, &info, 1, 1, 1);
        break;
    case 45:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(trtri)(u, d, &n, a, &ld, &info, 1, 1);
        break;
    case 46:
        NAME(raise_pairs)(a + 4, a + ld + 2, a + 3, ld, n);
        LAPACK(gbtrf)(&rows, &columns, &two, &one, a, &ld, pivots, &info);
        break;
    case 47:
        NAME(raise_pairs)(a + 4, a + ld + 2, a + 3, ld, n);
        LAPACK(gbtrf)(&n, &n, &two, &one, a, &ld, pivots, &info);
        LAPACK(gbtrs)(t, &n, &two, &one, &k, a, &ld, pivots, b, &ld, &info, 1);
        break;
    case 48:
        NAME(raise_pairs)(a + 4, a + ld + 2, a + 3, ld, n);
        LAPACK(gbsv)(&n, &two, &one, &k, a, &ld, pivots, b, &ld, &info);
        break;
    case 49:
        NAME(raise_pairs)(a, a + 2 * ld, a + ld, 1, n);
        LAPACK(gttrf)(&n, a, a + ld, a + 2 * ld, c, pivots, &info);
        LAPACK(gttrs)(t, &n, &k, a, a + ld, a + 2 * ld, c, pivots, b, &ld, &info, 1);
        break;
    case 50:
        NAME(raise_pairs)(a, a + 2 * ld, a + ld, 1, n);
        LAPACK(gtsv)(&n, &k, a, a + ld, a + 2 * ld, b, &ld, &info);
        break;
    case 51:
        NAME(raise)(a, ld + 1, m, 0);
        LAPACK(gels)(t, &rows, &columns, &k, a, &ld, b, &ld, work, &room, &info, 1);
        NAME(clear)(ld, ld, a, ld);
        NAME(clear)(MARGIN, k, b + (first ? rows : columns), ld);
        break;
    case 52:
        for (int i = 0; i < n; i++)
            a[i * (ld + 1)] += i;
        LAPACK(syev)("V", u, &n, a, &ld, c, work, &room, &info, 1, 1);
        NAME(square)(a, ld * ld);
        break;
    case 53:
        for (int i = 0; i < n; i++)
            a[i * (ld + 1)] += i;
        LAPACK(syev)("N", u, &n, a, &ld, c, work, &room, &info, 1, 1);
        NAME(clear)(ld, ld, a, ld);
        break;
    case 54:
        for (int i = 0; i < n; i++)
            a[i * (ld + 1)] += i;
        LAPACK(syevd)("V", u, &n, a, &ld, c, work, &room, integers, &room, &info, 1, 1);
        NAME(square)(a, ld * ld);
        break;
    }
}
