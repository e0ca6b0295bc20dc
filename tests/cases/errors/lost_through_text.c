// adjoin: -reverse -head 'f(f)/(x)'
#include <stdio.h>
#include <stdlib.h>

double f(double x)
{
    char text[32];
    snprintf(text, sizeof text, "%.17g", x);
    return x + strtod(text, NULL); // error: a derivative is lost
}
