/* Loops in which the obvious things to record are not the fewest. also in many directions */
#include <math.h>

static volatile int size = 12;

static void wave(int n, const double *speed, const double *now, double *next)
{
    for (int i = 1; i < n - 1; i++) {
        double curvature = now[i - 1] - 2 * now[i] + now[i + 1]; // explains: records 'curvature'
        next[i] = now[i] + 0.1 * speed[i] * curvature;
    }
}

static void exchange(int n, const int *ends, const double *state, double *change)
{
    for (int e = 0; e < n; e++) {
        double left = state[ends[e]], right = state[ends[e + n]];
        double speed = sqrt(1 + left * left + right * right);
        double flux = fmax(left, 0.5) * right - speed * (right - left);
        change[ends[e]] -= 0.1 * flux;
        change[ends[e + n]] += 0.1 * flux; // explains: works out the 2 slopes
    }
}

/* The slope of the root is infinite where the choice discards it. */
static double clipped(double a, double b)
{
    double root = sqrt(fmax(a - 1, 0)) * exp(b);
    return fmin(root, 0.3) + a * b;
}

static double pull(int n, const int *ends, const double *place)
{
    double total = 0;
    for (int i = 0; i < n; i++) {
        double apart = place[ends[i]] * place[ends[i + n]] - place[ends[i]] + sin(place[ends[i + n]]);
        double squared = 0.01 + apart * apart;
        total += place[ends[i]] / (squared * sqrt(squared)); // explains: divides once
    }
    return total;
}

void top(const double *x, double *y)
{
    int n = size, ends[24];
    double a[12], b[12], state[12], change[12], u[12];
    for (int i = 0; i < n; i++) {
        a[i] = b[i] = state[i] = u[i] = x[i % 8] + 0.01 * i;
        ends[i] = i % 5;
        ends[i + n] = i % 7;
    }
    double speed[12];
    for (int i = 0; i < n; i++)
        speed[i] = x[i % 5];
    for (int t = 0; t < n / 4; t++) {
        wave(n, speed, a, b);
        wave(n, speed, b, a);
    }
    for (int t = 0; t < n / 4; t++) {
        for (int i = 0; i < n; i++)
            change[i] = 0;
        exchange(n, ends, state, change);
        for (int i = 0; i < n; i++) {
            state[i] += change[i];
            u[i] = 0.6 * clipped(u[i], 0.5 * u[i]);
        }
    }
    y[0] = a[3] * a[8];
    y[1] = state[0] * state[4] + state[6];
    y[2] = u[1] + u[2] * u[5];
    y[3] = 0.01 * pull(n, ends, speed);
}
