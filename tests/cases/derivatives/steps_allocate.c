/* Blocks that are allocated in one trip, and reallocated or freed in a later one. */
// also in many directions
#include <math.h>
#include <stdlib.h>

typedef struct Node {
    double value;
    struct Node *next;
} Node;

void top(const double *x, double *y)
{
    int n = 3 + (x[0] < 9), steps = 3 * n, kept = 0;
    double *u = malloc(sizeof(double) * (size_t)n), *history = NULL;
    Node *list = NULL;
    for (int i = 0; i < n; i++)
        u[i] = x[i] * x[i + 4];
    for (int step = 0; step < steps; step++) { // explains: it gets checkpoints
        double *next = calloc((size_t)n, sizeof *next), *flux = malloc(sizeof(double) * (size_t)n);
        for (int i = 0; i < n; i++)
            flux[i] = sin(u[i]) * u[(i + 1) % n];
        for (int i = 0; i < n; i++)
            next[i] += 0.7 * u[i] + 0.3 * flux[i] * cos(flux[n - 1 - i]);
        free(flux);
        free(u);
        u = next;
        history = realloc(history, sizeof(double) * (size_t)++kept);
        history[kept - 1] = u[0] * (kept > 2 ? cos(history[kept - 3]) : 1);
        Node *node = malloc(sizeof *node);
        node->value = u[1] * (list ? sin(list->value) + 1 : 1);
        node->next = list;
        list = node;
        if (step % 3 == 2) {
            Node *old = node->next;
            node->next = old->next;
            free(old);
        }
    }
    y[0] = u[2] * u[3];
    y[1] = history[kept - 1] * history[1];
    y[2] = y[3] = 0;
    while (list) {
        Node *node = list;
        y[2] += node->value * node->value;
        list = node->next;
        free(node);
    }
    free(history);
    free(u);
}
