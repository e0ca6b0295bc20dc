#include "expect.h"

#include <adjoin.h>
#include <math.h>

double fixed_d(double x, double xd, double *fixed);
void fixed_b(double x, double *xb, double fixedb);
double variable_d(int length, double x, double xd, double *variable);
void variable_b(int length, double x, double *xb, double variableb);

enum { LENGTH = 700000 };

int main(void)
{
    double value = 0, xb = 0;
    EXPECT(fabs(fixed_d(2, 1, &value) - 2.5) < 1e-9);
    EXPECT(fabs(variable_d(LENGTH, 2, 1, &value) - 12) < 1e-9);
    fixed_b(2, &xb, 1);
    EXPECT(fabs(xb - 2.5) < 1e-9);
    variable_b(LENGTH, 2, &xb, 1);
    EXPECT(fabs(xb - 12) < 1e-9);

    /* Every way out of a scope has given its shadow back. */
    adjoin_release();
    EXPECT(adjoin_held() == 0);
    return 0;
}
