#include <complex.h>

typedef struct {
    int kind;
    double at[2], mass;
} Body;

typedef struct {
    int size;
    const double *weights;
    double *scratch;
} Model;

extern double gravity;
extern int steps_taken, noises;

int fit(int m, int n, const double *x, double *r);
double energy(int count, const Body *body, const Model *model, double scale);
void advance(const int *size, double *u, double rate);
void turn(const float complex *z, float angle, float complex *w);
void noisy(int n, const double *x, double *y);
void upwind(int n, const double *u, double *f);
