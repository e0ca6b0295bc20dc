/* Two recordings are alive at once, with other derivatives and the caller's own changes between the sweeps.
 */
#include "expect.h"
#include "model.h"

#include <adjoin.h>

enum { N = 3000 };

double cost_d(int n, const double *x, const double *xd, double gain, double gaind, Shape shape, Shape shaped,
              double *work, double *workd, double *cost);
double cost_fwd(int n, const double *x, double *xb, double gain, Shape shape, Shape *shapeb, double *work,
                double *workb);
void cost_bwd(int n, const double *x, double *xb, double gain, double *gainb, Shape shape, Shape *shapeb,
              double *work, double *workb, double costb);
void smooth_d(int n, const double *x, const double *xd, double *y, double *yd);
void smooth_fwd(int n, const double *x, double *xb, double *y, double *yb);
void smooth_bwd(int n, const double *x, double *xb, double *y, double *yb);
void smooth_fwdtwo(int n, const double *x, double (*xb)[2], double *y, double (*yb)[2]);
void smooth_bwdtwo(int n, const double *x, double (*xb)[2], double *y, double (*yb)[2]);

static double x[N], xd[N], xb[N], y[N], yd[N], yb[N], work[N], shadow[N];
static const Shape shape = {0.7, 0.2};

static void fill(double *vector, double start, double step)
{
    for (int i = 0; i < N; i++)
        vector[i] = start + step * i / N;
}

static double dot(const double *a, const double *b)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i] * b[i];
    return sum;
}

static void sweep_cost(double seed)
{
    double value = 0, gainb = 9;
    Shape shapeb = {9, 9};
    fill(work, 0.5, 0.1);
    double slope = cost_d(N, x, xd, 1.1, 0.3, shape, (Shape){0.4, -0.5}, work, shadow, &value);
    fill(work, 7, 7);
    fill(xb, 0, 0);
    int before = runs;
    cost_bwd(N, x, xb, 1.1, &gainb, shape, &shapeb, work, shadow, seed);
    EXPECT(runs == before);
    EXPECT_NEAR(dot(xb, xd) + 0.3 * gainb + 0.4 * shapeb.slope - 0.5 * shapeb.offset, seed * slope);
}

static void sweep_smooth(double seed)
{
    smooth_d(N, x, xd, y, yd);
    fill(y, 7, 7);
    fill(yb, seed, -1);
    double wanted = dot(yb, yd);
    fill(xb, 0, 0);
    smooth_bwd(N, x, xb, y, yb);
    EXPECT_NEAR(dot(xb, xd), wanted);
}

static void sweep_in_two_directions(void)
{
    static double xb2[N][2], yb2[N][2];
    smooth_d(N, x, xd, y, yd);
    smooth_fwdtwo(N, x, xb2, y, yb2);
    for (int sweep = 0; sweep < 2; sweep++) {
        yb2[5][sweep] = 1;
        smooth_bwdtwo(N, x, xb2, y, yb2);
        for (int i = 0; i < N; i++)
            xb[i] = xb2[i][sweep];
        EXPECT_NEAR(dot(xb, xd), yd[5]);
    }
}

int main(void)
{
    fill(xd, -1, 3);
    for (int outer = 0; outer < 2; outer++) {
        fill(x, 0.3 + outer, 0.5);
        fill(work, 0.5, 0.1);
        double wanted = cost(N, x, 1.1, shape, work);
        fill(work, 0.5, 0.1);
        EXPECT_NEAR(cost_fwd(N, x, xb, 1.1, shape, &(Shape){0}, work, shadow), wanted);
        smooth_fwd(N, x, xb, y, yb);
        size_t held = 0;
        for (int inner = 1; inner < 4; inner++) {
            sweep_cost(inner);
            sweep_smooth(inner);
            EXPECT(!held || adjoin_held() == held);
            held = adjoin_held();
        }
    }
    sweep_in_two_directions();
    adjoin_release();
    EXPECT(adjoin_held() == 0);
    return 0;
}
