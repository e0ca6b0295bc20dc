#include <math.h>
#include <stdlib.h>

/* Each step reads the state n times over and writes it once. */
void iterate(int n, int steps, const double *matrix, double *norm)
{
    double *state = malloc(n * sizeof *state);
    double *product = malloc(n * sizeof *product);
    for (int i = 0; i < n; i++)
        state[i] = 1;
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < n; i++) {
            product[i] = 0;
            for (int j = 0; j < n; j++)
                product[i] += matrix[i * n + j] * state[j];
        }
        for (int i = 0; i < n; i++)
            state[i] = product[i];
    }
    *norm = 0;
    for (int i = 0; i < n; i++)
        *norm += state[i];
    free(state);
    free(product);
}

/* Nothing here is overwritten, and the sum itself is not needed. */
double waves(int count, double x)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sin(x * (i % 2)) * x;
    return sum;
}

/* Each path overwrites its own state, and only adds to the result. */
double paths(int count, int steps, double rate)
{
    double sum = 0;
    for (int path = 0; path < count; path++) {
        double state = 1;
        for (int step = 0; step < steps; step++)
            state *= rate;
        sum += state;
    }
    return sum;
}
