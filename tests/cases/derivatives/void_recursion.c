/* Routines that begin by calling themselves or each other, and return nothing.
 * also in the other language */
#include <math.h>
#include <string.h>

static void scan(double *v, int n)
{
    if (n > 1) {
        scan(v, n - 1);
        v[n - 1] *= sin(v[n - 2]);
    }
}

static void sort(double *v, double *spare, int n)
{
    if (n < 2)
        return;
    sort(v, spare, n / 2);
    sort(v + n / 2, spare, n - n / 2);
    for (int i = 0, j = n / 2, k = 0; k < n;)
        spare[k++] = j == n || (i < n / 2 && v[i] < v[j]) ? v[i++] : v[j++];
    memcpy(v, spare, n * sizeof *v);
}

static void odd(int n, double *s, const double *x);

static void even(int n, double *s, const double *x)
{
    if (n)
        odd(n - 1, s, x);
    *s *= x[n];
}

static void odd(int n, double *s, const double *x)
{
    double own[2] = {*s, x[n]};
    if (n)
        even(n - 1, own, x);
    *s += cos(own[0]) * own[1];
}

typedef struct {
    double value, slope;
} dual;

static dual power(dual a, int n)
{
    if (!n)
        return (dual){1, 0};
    dual h = power(a, n - 1);
    return (dual){h.value * a.value, h.slope * a.value + h.value * a.slope};
}

void top(const double *x, double *y)
{
    double w[8], spare[8];
    memcpy(w, x, sizeof w);
    sort(w, spare, 8);
    scan(w, 8);
    y[0] = w[7] + w[3];
    y[1] = 1;
    even(7, y + 1, x);
    dual d = power((dual){x[0], x[1]}, 3);
    y[2] = d.value;
    y[3] = d.slope;
}
