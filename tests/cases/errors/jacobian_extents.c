// adjoin: -jacobian -head 'f(y[m])/(x)'
// says: x[n]
void f(int m, int n,
       const double *x, // error: 'x' has no known number of elements
       double *y)
{
    for (int i = 0; i < m; i++)
        y[i] = x[i % n];
}
