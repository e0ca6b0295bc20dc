#include "library.h"
#include <string.h>

void square(int n, double *u)
{
    for (int i = 0; i < n; i++)
        u[i] *= u[i];
}

double blend(double a, const double *b, double c)
{
    return a * *b * c;
}

int halve(double *a)
{
    *a /= 2;
    return 3;
}

double apply(double (*f)(double), const char *name, double a)
{
    return f((double)strlen(name)) * a * a;
}

void scale(const Vector *v, double *total)
{
    *total *= v->values[v->count - 1];
}

void twist(double *u)
{
    u[1] *= u[0];
}

double product(int n, const double *u, double weight)
{
    return u[n - 1] * u[1] * weight;
}

double product_d(int n, const double *u, const double *ud, double weight, double weightd, double *value)
{
    *value = product(n, u, weight);
    return *value * (ud[n - 1] / u[n - 1] + ud[1] / u[1] + weightd / weight);
}

void ad_product(int n, const double *u, double *ub, double weight, double *weightb, double seed)
{
    seed *= product(n, u, weight);
    ub[n - 1] += seed / u[n - 1];
    ub[1] += seed / u[1];
    *weightb += seed / weight;
}

void product_dv(int n, const double *u, const double (*ud)[2], double weight, double weightd[2],
                double *value, double (*valued)[2])
{
    *value = product(n, u, weight);
    for (int k = 0; k < 2; k++)
        (*valued)[k] = *value * (ud[n - 1][k] / u[n - 1] + ud[1][k] / u[1] + weightd[k] / weight);
}

void product_bv(int n, const double *u, double (*ub)[2], double weight, double (*weightb)[2], double seed[2])
{
    for (int k = 0; k < 2; k++) {
        double scaled = seed[k] * product(n, u, weight);
        ub[n - 1][k] += scaled / u[n - 1];
        ub[1][k] += scaled / u[1];
        (*weightb)[k] += scaled / weight;
    }
}

void spread(int n, double a, double *out)
{
    for (int i = 0; i < n; i++)
        out[i] = a * (i + 1);
}

void spread_d(int n, double a, double ad, double *out, double *outd)
{
    spread(n, a, out);
    spread(n, ad, outd);
}

void ad_spread(int n, double a, double *ab, double *out, double *outb)
{
    (void)a, (void)out;
    for (int i = 0; i < n; outb[i++] = 0)
        *ab += outb[i] * (i + 1);
}

void spread_dv(int n, double a, double ad[2], double *out, double (*outd)[2])
{
    spread(n, a, out);
    for (int i = 0; i < 2 * n; i++)
        outd[i / 2][i % 2] = ad[i % 2] * (i / 2 + 1);
}

void spread_bv(int n, double a, double (*ab)[2], double *out, double (*outb)[2])
{
    (void)a, (void)out;
    for (int i = 0; i < 2 * n; i++) {
        (*ab)[i % 2] += outb[i / 2][i % 2] * (i / 2 + 1);
        outb[i / 2][i % 2] = 0;
    }
}
