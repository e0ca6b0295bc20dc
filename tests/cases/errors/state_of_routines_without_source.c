// adjoin: -reverse -head 'f(f)/(x)'
void stash(double v);
double fetch(void);

double f(double x)
{
    stash(x);
    return x * fetch(); // error: another routine without source
}
