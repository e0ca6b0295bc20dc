#include "expect.h"
#include "model.h"

struct node_diff {
    double value;
    struct node_diff *next;
};

typedef struct {
    double *weights;
} problem_diff;

typedef struct {
    double low, high;
} range_diff;

typedef struct {
    struct {
        double v;
    } in;

    struct {
        double e;
    } out;
} state_diff;

double complex ring_d(double complex z, double complex zd, double complex *ring);
void ring_b(double complex z, double complex *zb, double complex ringb);
void mixed_b(float a, float *ab, const long double *b, long double *bb, long double mixedb);
void total_b(const struct node *list, struct node_diff *listb, double totalb);
double total_d(const struct node *list, const struct node_diff *listd, double *total);
void opaque_b(double t, void *data, void *datab, double opaqueb);
void model_b(const problem *p, problem_diff *pb, double modelb);
void power_b(double x, double *xb, int n, double powerb);
double power_bV(double x, double *xb, int n, double powerb);
double power_d(double x, double xd, int n, double *power);
void bounds_b(double x, double *xb, range_diff boundsb);
range bounds_bV(double x, double *xb, range_diff boundsb);
range_diff bounds_d(double x, double xd, range *bounds);
void optional_b(double x, double *xb, double *y, double *yb, double *check);
int optional_d(double x, double xd, double *y, double *yd, double *check);
void nested_b(state *s, state_diff *sb);
double *fresh_d(double x, double xd, double **fresh);
void handed_d(double x, double xd, double **out, double **outd);

int main(void)
{
    double complex w, zb = 9;
    double y, xb = 9;
    EXPECT_NEAR(cimag(ring_d(1 + 2 * I, 1, &w)), 4);
    ring_b(1 + 2 * I, &zb, 1);
    EXPECT_NEAR(creal(zb), 2);
    EXPECT_NEAR(cimag(zb), -4);
    float ab = 9;
    long double b = 3, bb = 9;
    mixed_b(2, &ab, &b, &bb, 1);
    EXPECT_NEAR(ab, 3);
    EXPECT_NEAR((double)bb, 2);
    struct node second = {2, 5, NULL}, first = {1, 3, &second};
    struct node_diff secondb = {0, NULL}, firstb = {0, &secondb};
    total_b(&first, &firstb, 1);
    EXPECT_NEAR(secondb.value, 20);
    EXPECT_NEAR(total_d(&first, &firstb, &y), 436);
    double p[2] = {2, 3}, pb[2] = {0};
    opaque_b(5, p, pb, 1);
    EXPECT_NEAR(pb[0], 15);
    pb[0] = pb[1] = 0;
    model_b(&(problem){2, p, p, "p"}, &(problem_diff){pb}, 1);
    EXPECT_NEAR(pb[1], 78);
    power_b(2, &xb, 3, 1);
    EXPECT_NEAR(xb, 12);
    EXPECT_NEAR(power_d(2, 1, 3, &y), 12);
    EXPECT_NEAR(power_bV(2, &xb, 4, 1), 16);
    EXPECT_NEAR(xb, 32);
    range r;
    bounds_b(3, &xb, (range_diff){1, 10});
    EXPECT_NEAR(xb, 59);
    EXPECT_NEAR(bounds_d(3, 1, &r).high, 6);
    EXPECT(r.count == 2);
    EXPECT_NEAR(bounds_bV(2, &xb, (range_diff){1, 10}).high, 4);
    EXPECT_NEAR(xb, 39);
    EXPECT_NEAR(bounds_d(-1, 1, &r).low, 0);
    optional_b(3, &xb, NULL, NULL, NULL);
    EXPECT_NEAR(xb, 0);
    EXPECT(optional_d(3, 1, NULL, NULL, &y) == 1);
    EXPECT_NEAR(y, 3);
    state s = {{2, 3}, {0, 0}};
    state_diff sb = {{9}, {1}};
    nested_b(&s, &sb);
    EXPECT_NEAR(sb.in.v, 12);
    EXPECT(s.out.calls == 1);
    double *value, *slope = fresh_d(3, 1, &value);
    EXPECT_NEAR(slope[1], 6);
    EXPECT_NEAR(slope[0], 0);
    free(value);
    free(slope);
    value = slope = NULL;
    handed_d(3, 1, &value, &slope);
    EXPECT_NEAR(*slope, 6);
    free(value);
    free(slope);
}
