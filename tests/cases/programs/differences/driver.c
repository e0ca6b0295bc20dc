#include "expect.h"

typedef struct {
    double a, b;
    int power;
} Term;

double top_d(double x, double xd, const double *table, double *top);
void top_b(double x, double *xb, const double *table, double topb);

double lookup(const double *table, double x)
{
    return table[1] * x;
}
void split(double x, double *square, int *calls)
{
    *square = x * x, ++*calls;
}
double apply(Term term)
{
    return pow(term.a, term.power) * term.b;
}

int main(void)
{
    const double table[] = {0, 5}, wanted = 10 + 4 + 12 - j1(2);
    double value, xb = 0;
    EXPECT(fabs(top_d(2, 1, table, &value) - wanted) < 1e-10);
    top_b(2, &xb, table, 1);
    EXPECT(fabs(xb - wanted) < 1e-10);
}
