// adjoin: -reverse -head 'f(y)/(x)'
void solve(int n, double *b);

void f(const double *x, double *y)
{
    y[0] = x[0];
    solve(1, y); // error: cannot differentiate 'solve'
}
