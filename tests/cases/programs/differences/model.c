#include <math.h>

typedef struct {
    double a, b;
    int power;
} Term;

double lookup(const double *table, double x);
void split(double x, double *square, int *calls);
double apply(Term term);

double top(double x, const double *table)
{
    double square = 0, sum = 0;
    int calls = 0;
    split(x, &square, &calls);
    for (int i = 0; i < 2; i++)
        sum += lookup(table, x);
    return sum + square * calls + apply((Term){x, 3, 2}) + j0(x);
}
