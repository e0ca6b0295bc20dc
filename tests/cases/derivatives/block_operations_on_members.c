/* memset, memcpy and memmove on members, parts of records, and arrays of records and of pointers. */
#include <math.h>
#include <string.h>

struct state {
    int steps;
    double position[3], velocity[3];
    double *extra;
    float gain;
};

void top(const double *x, double *y)
{
    struct state s, old, history[3];
    double e = x[7] * x[6], *rows[3] = {s.position, s.velocity, &e};
    memset(&s, 0, sizeof s);
    memset(history, 0, sizeof history);
    memcpy(s.position, x, sizeof s.position);
    memcpy(&s.velocity[1], x + 3, 16);
    s.extra = &e;
    s.gain = 2;
    for (s.steps = 0; s.steps < 3; s.steps++) {
        memcpy(&old, &s, sizeof s);
        for (int i = 0; i < 3; i++) {
            s.position[i] += old.velocity[i] * *old.extra;
            s.velocity[i] -= sin(old.position[i]) * old.gain;
        }
        memmove(history + 1, history, 2 * sizeof *history);
        history[0] = s;
    }
    memmove(rows, rows + 1, 2 * sizeof *rows);
    y[0] = rows[0][1] * *rows[1];
    y[1] = history[2].position[1] * history[1].velocity[0];
    memcpy(old.position, s.position, 6 * sizeof(double));
    y[2] = old.velocity[2] * old.position[0];
    memset(&s.position, 0, 2 * sizeof s.position);
    y[3] = s.velocity[1] + s.position[2] + x[5];
}
