// adjoin: -tangent -head 'f(y)/(x)'
// adjoin: -reverse -head 'f(y)/(x)'
void f(double x, double *y) // error: 'f'
{
    *y = x > 0;
}
