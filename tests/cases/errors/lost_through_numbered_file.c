// adjoin: -reverse -head 'f(y)/(x)'
#include <stdio.h>

void f(double x, double *y)
{
    char name[32];
    sprintf(name, "step%d.txt", 1);
    FILE *out = fopen(name, "w");
    fprintf(out, "%a", x);
    fclose(out);
    FILE *in = fopen("step1.txt", "r");
    fscanf(in, "%lf", y); // error: a derivative is lost
    fclose(in);
}
