/* Trips that run in vector lanes reach their own arrays both by name and through pointers. */
#include <math.h>

enum { ROWS = 19 };

void top(const double *x, double *y)
{
    double start[ROWS + 8], ends[2][ROWS];
    int next[ROWS];
    for (int i = 0; i < ROWS + 8; i++)
        start[i] = x[i % 8] * (0.5 + 0.02 * i);
    for (int row = 0; row < ROWS; row++)
        next[row] = row * row % 3;

    /* A scattered read through the pointer follows a store by name. */
    for (int row = 0; row < ROWS; row++) { // explains: trips at once
        double work[8], state = start[row];
        for (int j = 0; j < 8; j++)
            work[j] = start[row + j];
        int chosen = next[row];
        for (int step = 0; step < 21; step++) {
            double *window = &work[step % 6];
            work[step % 6] = sin(state);
            state = 0.5 * state + cos(window[chosen]);
        }
        ends[0][row] = state;
    }

    /* A read by name follows increments through two pointers. */
    for (int row = 0; row < ROWS; row++) { // explains: trips at once
        double work[8], state = start[row];
        for (int j = 0; j < 8; j++)
            work[j] = start[row + j];
        for (int step = 0; step < 21; step++) {
            double *first = &work[step % 6], *second = &work[step % 4];
            first[0] += 0.1 * state;
            second[1] += 0.2 * state;
            state = sin(0.5 * state + work[3]);
        }
        ends[1][row] = state;
    }

    /* The pointer is set to the same element on every step. */
    for (int row = 0; row < ROWS; row++) { // explains: trips at once
        double work[8], state = start[row];
        for (int j = 0; j < 8; j++)
            work[j] = start[row + j];
        for (int step = 0; step < 21; step++) {
            const double *upper = &work[4];
            state = sin(0.5 * state + upper[step % 4]);
        }
        ends[1][row] += state;
    }

    for (int k = 0; k < 4; k++)
        y[k] = 0;
    for (int row = 0; row < ROWS; row++) {
        y[row % 2] += ends[0][row];
        y[2 + row % 2] += ends[1][row];
    }
}
