// adjoin: -reverse -head 'f(y)/(x)'
// adjoin: -p
void f(double x, double *y)
{
    *y = x *; // error: expected expression
}
