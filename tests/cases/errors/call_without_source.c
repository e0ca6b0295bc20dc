// adjoin: -tangent -head 'f(y)/(x)'
// adjoin: -reverse -head 'f(y)/(x)'
double friction(double speed);

void f(double x, double *y)
{
    *y = friction(x) * x; // error: 'friction'
}
