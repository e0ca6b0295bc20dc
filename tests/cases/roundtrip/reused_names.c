/* A program may take over the library's names. */
#include <complex.h>
#include <stdio.h>
#undef I
#undef complex

struct circuit {
    double I, complex;
};

double I = 2;

double gamma(double x)
{
    return x + 1;
}

static int round_up(int y1)
{
    int j0 = y1 + 1;
    {
        int y1 = j0 * 2;
        j0 = y1;
    }
    return j0 + y1;
}

int main(void)
{
    struct circuit circuit = {I, 3};
    double _Complex z = circuit.I + circuit.complex * _Complex_I;
    printf("%g %g %d\n", cimag(z * z), gamma(I), round_up(2));
    return 0;
}
