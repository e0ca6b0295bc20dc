typedef struct {
    int n;
    double mass, position[2], energy;
} S;

typedef struct {
    double u, v;
} V;

double out;

void p(double x, double *y)
{
    x *= x;
    *y = x * x;
}

double f(const double *v)
{
    return v[0] * v[1];
}

int q(double x)
{
    out = x * x;
    return x > 0;
}

double *r(double *x)
{
    x[1] *= x[0];
    return x + 1;
}

void s(S *a)
{
    a->energy = a->mass * a->position[0] * a->position[1] * a->n;
}

V turn(V v)
{
    v.u *= v.v;
    return (V){-v.v, v.u};
}

void extents(int n, int m, const double x[n], double a[n][m], double y[3])
{
    y[0] = 0;
    for (int i = 0; i < n; i++)
        y[0] += x[i] * a[i][m - 1];
}

void clash(double x, double yb, double yd, double *y)
{
    double xb = x * yb, xd = xb * yd;
    *y = xd;
}

void bare(double a, const double *b, double *c)
{
    *c = a * *b;
}

void lone(double a, double *y, double *z)
{
    *y = a * a;
    *z = 3 * a;
}

void two(double a, double b, double *y)
{
    *y = a * b;
}
