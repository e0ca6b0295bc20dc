// adjoin: -reverse -head 'f(y)/(x)'
// adjoin: -tangent -head 'f(y)/(x)'
#include <stdio.h>

void f(double x, double *y)
{
    double t = x * x;
    FILE *out = fopen("restart.txt", "w");
    fprintf(out, "%a", t);
    fclose(out);
    FILE *in = fopen("restart.txt", "r");
    if (fscanf(in, "%lf", y) != 1) // error: a derivative is lost
        *y = 0;
    fclose(in);
}
