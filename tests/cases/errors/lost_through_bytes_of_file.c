// adjoin: -reverse -head 'f(f)/(x)'
#include <stdio.h>

double f(double x)
{
    FILE *file = tmpfile();
    double t = 0;
    void *bytes = &t;
    fwrite((char *)&x, 1, sizeof x, file);
    rewind(file);
    fread(bytes, 1, sizeof t, file); // error: a derivative is lost
    return x * t;
}
