/* Among the inputs, so each is checked against its calls. */
#include "library.h"
#include <string.h>

typedef struct {
    double *values;
} Vector_diff;

void square_d(int n, double u[n], double ud[n])
{
    for (int i = 0; i < n; i++)
        ud[i] *= 2 * u[i];
    square(n, u);
}

void square_b(int n, double *u, double *ub)
{
    for (int i = 0; i < n; i++)
        ub[i] *= 2 * u[i];
}

double blend_d(double a, double ad, const double *b, const double *bd, double c, double cd, double *value)
{
    *value = blend(a, b, c);
    return ad * *b * c + a * *bd * c + a * *b * cd;
}

void blend_b(double a, double *ab, const double *b, double *bb, double c, double *cb, double seed)
{
    *ab += *b * c * seed;
    *bb += a * c * seed;
    *cb += a * *b * seed;
}

int halve_d(double *a, double *ad)
{
    *ad /= 2;
    return halve(a);
}

void halve_b(double *a, double *ab)
{
    (void)a;
    *ab /= 2;
}

double apply_d(double (*f)(double), const char *name, double a, double ad, double *value)
{
    *value = apply(f, name, a);
    return f((double)strlen(name)) * 2 * a * ad;
}

void apply_b(double (*f)(double), const char *name, double a, double *ab, double seed)
{
    *ab += f((double)strlen(name)) * 2 * a * seed;
}

void scale_d(const Vector *v, const Vector_diff *vd, double *total, double *totald)
{
    *totald = *totald * v->values[v->count - 1] + *total * vd->values[v->count - 1];
    scale(v, total);
}

void scale_b(const Vector *v, Vector_diff *vb, double *total, double *totalb)
{
    vb->values[v->count - 1] += *total * *totalb;
    *totalb *= v->values[v->count - 1];
}

void twist_d(double *u, double *ud)
{
    ud[1] = ud[1] * u[0] + u[1] * ud[0];
    twist(u);
}

double twisted[3];
int twists;

void twist_fwd(double *u, double *ub)
{
    (void)ub;
    twisted[twists++] = u[1];
    twist(u);
}

void twist_bwd(double *u, double *ub)
{
    u[1] = twisted[--twists];
    ub[0] += u[1] * ub[1];
    ub[1] *= u[0];
}
