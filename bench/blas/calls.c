/* The calls that bench/libraries differentiates. */
#include <stddef.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *, size_t, size_t);
void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);

void product(int n, const double *a, const double *b, double *c)
{
    double one = 1;
    double zero = 0;
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n, 1, 1);
}

void solution(int n, double *a, double *b, int *pivots)
{
    int one = 1;
    int info = 0;
    dgesv_(&n, &one, a, &n, pivots, b, &n, &info);
}
