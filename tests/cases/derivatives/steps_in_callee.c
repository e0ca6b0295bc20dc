/* Time loops whose state is in many kinds of memory, which later code overwrites. Also in many directions. */
// also in many directions
#include <math.h>
#include <string.h>

typedef struct {
    double level[6];
    double *spare;
    int count;
} Model;

static double weights[6];

static void reweigh(int n, int step)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 2; k++)
            weights[i] = 0.5 * weights[i] + 0.1 * cos(step + i + k);
}

static void advance(int n, int steps, Model *model, const int *order, double rate)
{
    double energy = rate, *now = model->level, *next = model->spare;
    for (int step = 0; step < steps; step++) { // explains: it gets checkpoints
        reweigh(n, step);
        for (int i = 0; i < n; i++)
            next[order[i]] = now[i] + 0.1 * sin(now[(i + 1) % n] * energy) + weights[i] * now[i] / 9;
        for (int i = 0; i < n; i++)
            if (next[i] > 1.2)
                next[i] *= 0.9;
        energy = 0.8 * energy + 0.1 * next[model->count++ % n];
        double *swap = now;
        now = next;
        next = swap;
    }
    memmove(model->level, now, sizeof(double) * (size_t)n);
}

void top(const double *x, double *y)
{
    int n = 5 + (x[0] < 9), order[6] = {2, 0, 1, 5, 3, 4};
    double spare[6];
    Model model = {.spare = spare};
    for (int i = 0; i < n; i++) {
        model.level[i] = x[i];
        weights[i] = 0.2;
    }
    advance(n, 2 * n + 1, &model, order, x[6]);
    y[0] = model.level[0] * model.level[1];
    order[0] = 0;
    order[1] = 2;
    advance(n, n + 3, &model, order, x[7]);
    y[1] = model.level[2];
    double angle = model.level[3], speed = model.level[4];
    for (double time = 0; time < 2.05; time += 0.1) { // explains: it gets checkpoints
        speed -= 0.1 * sin(angle) * model.level[5];
        angle += 0.1 * speed;
    }
    y[2] = angle;
    y[3] = speed;
}
