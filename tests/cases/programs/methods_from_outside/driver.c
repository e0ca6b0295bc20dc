#include "expect.h"

typedef struct {
    double (*f)(double, void *);
    void *data;
} function;

double scaled(double x, void *data);
void measure_b(const function *g, double x, double *xb, double measureb);

int main(void)
{
    double a = 2, xb;
    measure_b(&(function){scaled, &a}, 3, &xb, 1);
    EXPECT_NEAR(xb, 864);
}
