// adjoin: -reverse -head 'top(y)/(y)'
// says: declare it as u[n]
void square(int n, double *u);

void square_b(int n, double *u, double *ub)
{
    for (int i = 0; i < n; i++)
        ub[i] *= 2 * u[i];
}

void top(int n, double *y)
{
    square(n, y); // error: needed to save what the call may overwrite
}
