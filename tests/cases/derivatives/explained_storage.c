/* One routine for each way in which the adjoint avoids storing values, or has to. */
#include <math.h>

static volatile int size = 19;

static double square(double a)
{
    return a * a;
}

static double cost(int n, const double *a)
{
    double sum = 0;
    for (int i = 0; i < n; i++) { // explains: in vector lanes
        double s = a[i];
        for (int j = 0; j < n; j++)
            s = 0.5 * square(s) + 0.1 * a[j]; // explains: 'square' is inlined
        sum += s;
    }
    return sum;
}

static void steps(int n, double *u)
{
    double flux[n];
    for (int t = 0; t < n; t++) {   // explains: not fused
        for (int i = 0; i < n; i++) // explains: 'flux' is filled before it is read
            flux[i] = 0.5 * u[i] + 0.1;
        for (int i = 1; i < n; i++)
            u[i] = 0.5 * flux[i] * flux[i - 1];
    }
}

static double weighted(int n, const double *a)
{
    double row[n], sum = 0;
    for (int t = 0; t < n; t++) {   // explains: is carried from trip to trip
        for (int i = 0; i < n; i++) // explains: so that 'row' is not stored
            row[i] = a[i] - 0.5 * a[t];
        for (int i = 1; i < n; i++)
            sum = sin(sum) + row[i] * row[i - 1];
    }
    return sum;
}

static double nearest(int n, const double *a)
{
    double least = 100;
    for (int i = 1; i < n; i++) { // explains: only the trip that wins
        double distance = exp(a[i] - a[0]) + 0.01 * i;
        if (distance < least)
            least = distance;
    }
    return least;
}

static double tree(int depth, const double *a) // explains: seed of each call is known
{
    if (depth == 0)
        return a[0] * a[1];
    double sum = 0;
    for (int i = 0; i < 2; i++)
        sum += a[depth + i] * tree(depth - 1, a + i);
    return sum;
}

static void substitute(int n, const double *a, double *b)
{
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (int j = 0; j < i; j++)
            s += a[j] * b[j]; // explains: reads 'b' again
        b[i] = a[i] - 0.1 * s;
    }
}

static double converge(double a)
{
    double root = a;
    while (fabs(root * root - a) > 1e-13) // explains: its trips are not counted
        root = 0.5 * (root + a / root);   // explains: records 'root' on the stack
    return root;
}

void top(const double *x, double *y)
{
    int n = size;
    double a[n], b[n], u[32] = {0};
    for (int i = 0; i < n; i++) {
        a[i] = 0.5 * x[i % 8];
        u[i] = 0.5 * x[i % 7];
    }
    steps(n, u);
    substitute(n, a, b);
    double total = 0;
    for (int i = 0; i < n; i++) { // explains: the sweeps are fused
        double s = 1;
        for (int j = 0; j < i; j++)
            s = 0.5 * s * a[j] + a[i];
        total += s;
    }
    y[0] = cost(n, a) + u[3] * u[0];
    y[1] = weighted(n, a);
    y[2] = nearest(n, a) + tree(n / 6, a);
    y[3] = b[n - 1] * converge(2 * a[0]) + total;
}
