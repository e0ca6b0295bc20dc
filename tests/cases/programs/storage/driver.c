/* What an adjoint stores follows what the original overwrites, stays for the next call, and can be given
 * back. */
#include "expect.h"

#include <adjoin.h>
#include <math.h>

void iterate_b(int n, int steps, const double *matrix, double *matrixb, double *norm, double *normb);
void waves_b(int count, double x, double *xb, double wavesb);
void paths_b(int count, int steps, double rate, double *rateb, double pathsb);

enum { N = 200, STEPS = 400, TERMS = 4000000, PATHS = 20000 };

static double matrix[N * N], matrixb[N * N];

static void check_iteration(void)
{
    for (int i = 0; i < N * N; i++) {
        matrix[i] = 1.0 / N;
        matrixb[i] = 0;
    }
    double norm = 0;
    iterate_b(N, STEPS, matrix, matrixb, &norm, &(double){1});
    EXPECT_NEAR(matrixb[N + 3], STEPS);
}

int main(void)
{
    double xb = 0;
    waves_b(TERMS, 0.5, &xb, 2.0 / TERMS);
    EXPECT(fabs(xb - (sin(0.5) + 0.5 * cos(0.5))) < 1e-9);
    EXPECT(adjoin_held() == 0);

    paths_b(PATHS, STEPS, 1, &xb, 1);
    EXPECT_NEAR(xb, (double)PATHS * STEPS);
    EXPECT(adjoin_held() < sizeof(double) * PATHS * STEPS / 100);

    check_iteration();
    size_t held = adjoin_held();
    EXPECT(held > 0 && held < sizeof(double) * N * STEPS * 10);
    check_iteration();
    EXPECT(adjoin_held() == held);
    adjoin_release();
    EXPECT(adjoin_held() == 0);
    return 0;
}
