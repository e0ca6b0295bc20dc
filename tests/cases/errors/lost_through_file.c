// adjoin: -reverse -head 'f(y)/(x)'
// adjoin: -tangent -head 'f(y)/(x)'
#include <stdio.h>

void f(double x, double *y)
{
    double t = x * x;
    FILE *out = fopen("restart.bin", "wb");
    fwrite(&t, sizeof t, 1, out);
    fclose(out);
    FILE *in = fopen("restart.bin", "rb");
    if (fread(y, sizeof *y, 1, in) != 1) // error: a derivative is lost
        *y = 0;
    fclose(in);
}
