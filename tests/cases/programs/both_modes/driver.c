#include "expect.h"

typedef struct {
    int n;
    const double *data;
} View;
typedef struct {
    double *data;
} Dot;
typedef struct {
    double (*data)[2];
} Dots;

/* One pattern serves both modes, so the second derivative of the global gets a number. */
extern double d_scale, d_scale0;
double tl_f(const View *v, const Dot *vd, double *f);
void f_ad(const View *v, Dot *vb, double fb);
void f_dv(const View *v, const Dots *vd, double *f, double (*fd)[2]);
void f_bv(const View *v, Dots *vb, double fb[2]);
void g_b(double a, double *ab, double b, double *bb, const double *c, double *cb, double *y, double *yb,
         double *z, double *zb);

int main(void)
{
    View v = {2, (double[]){1, 2}};
    double value, gradient[2] = {0};
    d_scale = 1;
    EXPECT_NEAR(tl_f(&v, &(Dot){(double[]){0, 1}}, &value), 13);
    f_ad(&v, &(Dot){gradient}, 1);
    EXPECT_NEAR(gradient[1], 8);
    EXPECT_NEAR(d_scale0, 5);

    double tangents[2], gradients[2][2] = {{0}};
    f_dv(&v, &(Dots){(double[2][2]){{1, 0}, {0, 1}}}, &value, &tangents);
    f_bv(&v, &(Dots){gradients}, (double[]){1, 3});
    EXPECT_NEAR(tangents[1], 8);
    EXPECT_NEAR(gradients[0][1], 12);

    double ab = 9, bb = 9, cb = 9, y, yb = 1, z, zb = 1;
    g_b(3, &ab, 4, &bb, &value, &cb, &y, &yb, &z, &zb);
    EXPECT_NEAR(ab, 6);
    EXPECT_NEAR(bb, 0);
    EXPECT_NEAR(cb, 0);
    return 0;
}
