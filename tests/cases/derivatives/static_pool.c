/* Nodes come from a static pool with a free list, and scratch from a static buffer of bytes. */
#include <math.h>
#include <stdlib.h>

struct node {
    double value;
    struct node *next;
};
static struct node pool[6], *spare;
static _Alignas(16) char buffer[256];

static struct node *get(void)
{
    struct node *n = spare;
    spare = n->next;
    return n;
}

static void put(struct node *n)
{
    n->next = spare;
    spare = n;
}

void top(const double *x, double *y)
{
    spare = NULL;
    for (int i = 0; i < 6; i++)
        put(&pool[i]);
    struct node *stack = NULL;
    double *scratch = (double *)(buffer + 32);
    for (int i = 0; i < 8; i++) {
        struct node *n = get();
        n->value = x[i] * (stack ? cos(stack->value) : 1);
        n->next = stack;
        stack = n;
        scratch[i] = n->value;
        if (i % 2) {
            struct node *t = stack;
            stack = t->next;
            stack->value += t->value * t->value;
            put(t);
        }
    }
    for (int i = 0; stack; stack = stack->next, i++)
        y[i] = stack->value * scratch[i];
}
