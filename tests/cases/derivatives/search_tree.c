/* A binary search tree on the heap, built through pointers to pointers, pruned and freed recursively. */
/* also with repeated sweeps */
#include <math.h>
#include <stdlib.h>

struct node {
    double key, weight;
    struct node *left, *right;
};

static void insert(struct node **link, double key)
{
    while (*link) {
        (*link)->weight *= 1 + 0.1 * key;
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    }
    *link = calloc(1, sizeof **link);
    (*link)->key = key;
    (*link)->weight = sin(key);
}

static double fold(const struct node *n, int depth)
{
    return n ? n->weight / depth + cos(fold(n->left, depth + 1)) * fold(n->right, depth + 1) + n->key : 0.5;
}

static double pop_least(struct node **link)
{
    if ((*link)->left)
        return pop_least(&(*link)->left);
    struct node *n = *link;
    double key = n->key * n->weight;
    *link = n->right;
    free(n);
    return key;
}

static void destroy(struct node *n)
{
    if (!n)
        return;
    destroy(n->left);
    destroy(n->right);
    free(n);
}

void top(const double *x, double *y)
{
    struct node *root = NULL;
    for (int i = 0; i < 8; i++)
        insert(&root, x[i]);
    y[0] = fold(root, 1);
    y[1] = pop_least(&root);
    y[2] = pop_least(&root) * y[1];
    y[3] = fold(root, 2);
    destroy(root);
}
