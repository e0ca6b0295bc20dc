/* Directives that change what is stored, and FP-LOOP, which changes the result only within its tolerance. */
#include <math.h>

static void mix(int n, double *u, double rate)
{
    for (int i = 0; i < n; i++)
        u[i] = sin(u[i] * rate) + 0.3 * u[(i + 1) % n];
}

// $AD CHECKPOINT
static double measure(int n, const double *u)
{
    double product = 1;
    for (int i = 0; i < n; i++)
        product *= cos(u[i] * product);
    return product;
}

/* The one store to the unknowns may also be to the trip's own memory. */
static double relax(int n, const double *x)
{
    double u[4] = {0};
    // $AD FP-LOOP u
    for (int step = 0; step < 60; step++) {
        double spare[1];
        for (int i = 0; i <= n; i++)
            *(i < n ? &u[i] : spare) = x[i] + 0.5 * sin(u[(i + 1) % n]);
    }
    return u[0];
}

/* No one trip converges by itself. */
static double by_turns(const double *x)
{
    double a = 0, b = 0;
    // $AD FP-LOOP "a,b"
    for (int step = 0; step < 80; step++)
        if (step % 2)
            a = x[0] + 0.5 * b;
        else
            b = x[1] + 0.5 * sin(a);
    return a * b;
}

void top(const double *x, double *y)
{
    int n = 3 + (x[0] < 9);
    double u[4], z[4], change = 1, total = 0;
    for (int i = 0; i < n; i++)
        z[i] = u[i] = x[i];
    /* $AD BINOMIAL-CKP 3*n+1 2 1 */
    for (int step = 0; step < 3 * n; step++) // explains: it has checkpoints
        mix(n, u, x[4]);
    // $ad checkpoint
    mix(n, u, x[5]); // explains: it has checkpoints
    // $AD CHECKPOINT-START
    double rate = u[0] * u[1];
    mix(n, u, rate);
    // $AD CHECKPOINT-END
    // $AD NOCHECKPOINT
    y[0] = measure(n, u) * rate;
    y[1] = measure(n, u); // explains: it has checkpoints
    double scale = 1;
    // $AD FP-LOOP "z,scale"
    while (change > 1e-28) { // explains: only its last trips are reversed
        double next[4];
        for (int i = 0; i < n; i++)
            next[i] = 0.3 * cos(z[(i + 1) % n] * scale) + 0.2 * u[i] * x[6];
        change = 0;
        for (int i = 0; i < n; i++) {
            change += (next[i] - z[i]) * (next[i] - z[i]);
            z[i] = next[i];
        }
        scale = 0.5 + 0.2 * z[0] * x[7];
    }
    y[2] = z[1] * z[2] * scale;
    // $AD II-LOOP
    for (int i = 0; i < n; i++) { // explains: it has checkpoints
        for (int k = 0; k < n; k++)
            z[i] = sin(z[i] * x[k]);
        total += z[i];
    }
    y[3] = total * total + relax(n, x) + by_turns(x);
}
