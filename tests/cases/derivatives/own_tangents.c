/* Own tangents: linear, over arrays of unknown extent, and by basis. also in many directions,
 * also as a Hessian */
#include <math.h>
double root(double a)
{
    double r = a;
    for (int i = 0; i < 40; i++)
        r = (r + a / r) / 2;
    return r;
}
double root_d(double a, double ad, double *r)
{
    *r = root(a);
    return ad / (2 * *r);
}
void sq(int n, const double *u, double *v)
{
    for (int i = 0; i < n; i++)
        v[i] = u[i] * u[i + 1];
}
void sq_d(int n, const double *u, const double *ud, double *v, double *vd)
{
    sq(n, u, v);
    for (int i = 0; i < n; i++)
        vd[i] = ud[i] * u[i + 1] + u[i] * ud[i + 1];
}
double cube(double a)
{
    return a * a * a;
}
double cube_d(double a, double ad, double *r)
{
    *r = cube(a);
    if (ad == 0)
        return 0;
    return 3 * a * a * ad;
}
void top(const double *x, double *y)
{
    sq(4, x, y);
    y[0] += root(x[5] * y[1]) + cube(x[6] + x[7]);
}
