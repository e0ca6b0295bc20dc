#include <complex.h>

struct node {
    int id;
    double value;
    struct node *next;
};

typedef struct {
    int n;
    const double *weights, *data;
    const char *name;
} problem;

typedef struct {
    double low;
    int count;
    double high;
} range;

typedef struct {
    struct {
        double v, mass;
    } in;

    struct {
        int calls;
        double e;
    } out;
} state;
