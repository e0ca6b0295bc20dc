#include "expect.h"

typedef struct {
    int n;
    double mass, position[2], energy;
} S;

typedef struct {
    double position[2], energy;
} S_diff;

typedef struct {
    double u, v;
} V;

extern double out, outd, outb;
void p_d(double x, double xd, double *y, double *yd);
void p_b(double x, double *xb, double *y, double *yb);
double f_d(const double *v, const double *vd, double *f);
void f_b(const double *v, double *vb, double fb);
int q_d(double x, double xd);
void q_b(double x, double *xb);
double *r_d(double *x, double *xd, double **r);
void r_b(double *x, double *xb, double *rb);
void s_d(S *a, S_diff *ad);
void s_b(S *a, S_diff *ab);
V turn_d(V v, V vd, V *turn);
void turn_b(V v, V *vb, V turnb);
void extents_b(int n, int m, const double *x, double *xb, double *a, double *ab, double *y, double *yb);
void clash_b(double x, double *xb, double yb, double yd, double *y, double *yb0);
void bare_b(double a, double *ab, const double *b, double *bb, double *c, double *cb);
void lone_b(double a, double *ab, double *y, double *yb, double *z);
void two_bA(double a, double *ab, double b, double *y, double *yb);
void two_dB(double a, double b, double bd, double *y, double *yd);

int main(void)
{
    double y, yd = 9, xb = 9, yb = 1, z;
    p_d(2, 1, &y, &yd);
    EXPECT_NEAR(yd, 32);
    p_b(2, &xb, &y, &yb);
    EXPECT_NEAR(xb, 32);
    EXPECT_NEAR(yb, 0);
    double v[2] = {3, 5}, vd[2] = {1, 10}, vb[2] = {0}, *result;
    EXPECT_NEAR(f_d(v, vd, &y), 35);
    f_b(v, vb, 2);
    EXPECT_NEAR(vb[1], 6);
    EXPECT(q_d(3, 1) == 1);
    EXPECT_NEAR(out, 9);
    EXPECT_NEAR(outd, 6);
    outb = 2;
    q_b(3, &xb);
    EXPECT_NEAR(xb, 12);
    EXPECT_NEAR(outb, 0);
    EXPECT_NEAR(*r_d(v, vd, &result), 35);
    EXPECT(result == v + 1);
    v[1] = 5;
    vb[0] = 0;
    vb[1] = 1;
    r_b(v, vb, vb + 1);
    EXPECT_NEAR(vb[0], 5);
    EXPECT_NEAR(vb[1], 3);
    S a = {2, 3, {5, 7}, 0};
    S_diff ad = {{1, 0}, 9}, ab = {{9, 9}, 1};
    s_d(&a, &ad);
    EXPECT_NEAR(ad.energy, 42);
    s_b(&a, &ab);
    EXPECT_NEAR(ab.position[1], 30);
    EXPECT_NEAR(ab.energy, 0);
    V turned, wb = {9, 9};
    EXPECT_NEAR(turn_d((V){2, 3}, (V){1, 10}, &turned).v, 23);
    EXPECT_NEAR(turned.u, -3);
    turn_b((V){2, 3}, &wb, (V){1, 10});
    EXPECT_NEAR(wb.u, 30);
    EXPECT_NEAR(wb.v, 19);
    double x[2] = {2, 3}, x2b[2] = {9, 9}, m[4] = {1, 2, 3, 4}, mb[4] = {9, 9, 9, 9}, y3[3],
           y3b[3] = {1, 5, 6};
    extents_b(2, 2, x, x2b, m, mb, y3, y3b);
    EXPECT_NEAR(x2b[1], 4);
    EXPECT_NEAR(y3b[0], 0);
    EXPECT_NEAR(y3b[2], 6);
    EXPECT_NEAR(mb[3], 3);
    EXPECT_NEAR(mb[2], 0);
    yb = 1;
    clash_b(2, &xb, 3, 5, &y, &yb);
    EXPECT_NEAR(xb, 15);
    double bb = 100;
    xb = 100;
    yb = 1;
    bare_b(2, &xb, x + 1, &bb, &y, &yb);
    EXPECT_NEAR(bb, 102);
    EXPECT_NEAR(xb, 103);
    yb = 1;
    lone_b(2, &xb, &y, &yb, &z);
    EXPECT_NEAR(xb, 4);
    yb = 1;
    two_bA(2, &xb, 3, &y, &yb);
    EXPECT_NEAR(xb, 3);
    two_dB(2, 3, 1, &y, &yd);
    EXPECT_NEAR(yd, 2);
}
