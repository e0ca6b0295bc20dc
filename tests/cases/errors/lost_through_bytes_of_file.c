// adjoin: -reverse -head 'f(f)/(x)'
#include <stdio.h>

double f(double x)
{
    FILE *file = tmpfile();
    double t = 0;
    fwrite((char *)&x, 1, sizeof x, file);
    rewind(file);
    fread((char *)&t, 1, sizeof t, file); // error: a derivative is lost
    return x * t;
}
