/* Code from before prototypes. */
#include <stdio.h>

extern double sqrt(), scaled();

static apply(function, x) double (*function)(), x;
{
    return (int)(100 * (*function)(x, 'a'));
}

int main()
{
    float x = 2.5f;
    printf("%g %g %d\n", sqrt(2.0 * x), scaled(x, 3), apply(scaled, 0.1));
    printf("%d\n", later(4) + abs(-2));
    return 0;
}

double scaled(x, factor)
float x;
char factor;
{
    return x * factor;
}

later(n)
{
    register i = n;
    return i * i;
}
