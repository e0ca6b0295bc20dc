#include "expect.h"

struct solver {
    int n;
    double *work;
    double gain;
};

struct solver_diff {
    double *work;
};

typedef void Relax(int n, int steps, const double *x, double *xb, double *work, double *workb, double *y,
                   double *yb);
typedef void Consume(int n, double *x, double *xb, double *y, double *yb);
typedef void Accumulate(int n, const double *x, double *xb, double *work, double *workb, double *y,
                        double *yb);
typedef void Held(struct solver *s, struct solver_diff *sb, const double *x, double *xb, double *y,
                  double *yb);
typedef void Rows(int n, double **a, double **ab, double *y, double *yb);
Relax relax_b, relax_d;
Consume consume_b, consume_d;
Accumulate accumulate_b, accumulate_d;
Held held_b, held_d;
Rows rows_b, rows_d;
#define ARRAY(...) ((double[3]){__VA_ARGS__})
#define RUBBISH ARRAY(NAN, 1e30, NAN)

int main(void)
{
    for (int steps = 0; steps < 4; steps++) {
        double power = 1 << steps, xb[3] = {0}, y[3], yb[3] = {1, 2, 3}, *yd = RUBBISH;
        relax_b(3, steps, ARRAY(1, 2, 1), xb, RUBBISH, RUBBISH, y, yb);
        EXPECT_NEAR(xb[1], 2 * power * pow(2, power - 1));
        EXPECT_NEAR(xb[2], 3 * power);
        EXPECT_NEAR(yb[1], 0);
        relax_d(3, steps, ARRAY(1, 2, 1), ARRAY(1, 0, 2), RUBBISH, RUBBISH, y, yd);
        EXPECT_NEAR(yd[2], 2 * power);
    }
    double y, yb = 1, yd = NAN, *xb = ARRAY(100, 200, 300);
    consume_b(3, ARRAY(1, 2, 3), xb, &y, &yb);
    EXPECT_NEAR(xb[0], 102);
    EXPECT_NEAR(xb[2], 306);
    xb = ARRAY(1, 1, 1);
    consume_d(3, ARRAY(1, 2, 3), xb, &y, &yd);
    EXPECT_NEAR(yd, 12);
    EXPECT_NEAR(xb[2], 6);
    xb = ARRAY(0);
    yb = 1;
    accumulate_b(3, ARRAY(1, 2, 3), xb, ARRAY(1, 1, 5), RUBBISH, &y, &yb);
    EXPECT_NEAR(xb[1], 20);
    EXPECT_NEAR(xb[2], 0);
    accumulate_d(3, ARRAY(1, 2, 3), ARRAY(1, 1, 1), ARRAY(1, 1, 5), RUBBISH, &y, &yd);
    EXPECT_NEAR(yd, 30);
    struct solver s = {2, ARRAY(0, 0, 5), 2};
    xb = ARRAY(0);
    yb = 1;
    held_b(&s, &(struct solver_diff){RUBBISH}, ARRAY(2, 3), xb, &y, &yb);
    EXPECT_NEAR(xb[0], 60);
    held_d(&s, &(struct solver_diff){RUBBISH}, ARRAY(2, 3), ARRAY(1, 0), &y, &yd);
    EXPECT_NEAR(yd, 60);
    double *ab[2] = {ARRAY(100, 100), ARRAY(0)};
    yb = 1;
    rows_b(2, (double *[]){ARRAY(2, 3), ARRAY(4, 5)}, ab, &y, &yb);
    EXPECT_NEAR(ab[0][0], 103);
    EXPECT_NEAR(ab[1][1], 4);
    rows_d(2, (double *[]){ARRAY(2, 3), ARRAY(4, 5)}, (double *[]){ARRAY(1), ARRAY(0, 1)}, &y, &yd);
    EXPECT_NEAR(yd, 7);
}
