// adjoin: -reverse -head 'top(y)/(x)'
// says: declare it as void lacking_b(double a, double *ab, double b, double *bb, double lackingb)
double lacking(double a, double b);

void lacking_b(double a, double *ab, double b, double seed) // error: no derivative for 'b'
{
    *ab += a * b * seed;
}

void top(double x, double *y)
{
    *y = lacking(x, x);
}
