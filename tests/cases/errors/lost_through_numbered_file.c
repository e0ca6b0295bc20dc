// adjoin: -reverse -head 'f(y)/(x)'
#include <stdio.h>

void f(double x, double *y)
{
    char name[32];
    sprintf(name, "step%d.bin", 1);
    FILE *out = fopen(name, "wb");
    fwrite(&x, sizeof x, 1, out);
    fclose(out);
    FILE *in = fopen("step1.bin", "rb");
    fread(y, sizeof *y, 1, in); // error: a derivative is lost
    fclose(in);
}
