/* Prints the best times of a kernel and of its adjoint, in seconds, and a sum over the gradient. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 500 * 500, RUNS = 9 };

void PRIMAL(const int *size, const double *x, double *y);
void ADJOINT(const int *size, const double *x, double *xb, double *y, double *yb);

int main(void)
{
    static double x[SIZE], xb[SIZE];
    const int size = SIZE;
    double y = 0, primal = INFINITY, adjoint = INFINITY, sum = 0;
    for (int i = 0; i < SIZE; i++)
        x[i] = sin(0.37 * i);
    for (int run = 0; run < RUNS; run++) {
        double yb = 1;
        memset(xb, 0, sizeof xb);
        double start = omp_get_wtime();
        PRIMAL(&size, x, &y);
        double middle = omp_get_wtime();
        ADJOINT(&size, x, xb, &y, &yb);
        primal = fmin(primal, middle - start);
        adjoint = fmin(adjoint, omp_get_wtime() - middle);
    }
    for (int i = 0; i < SIZE; i++)
        sum += xb[i] * x[i];
    printf("%g %g %.17g\n", primal, adjoint, sum);
    return 0;
}
