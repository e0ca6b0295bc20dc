// adjoin: -reverse -head 'f(f)/(x)'
static double **grid; // error: unknown number of pointers

void init(double **rows)
{
    grid = rows;
}

double f(double x)
{
    grid[1][0] = x;
    return grid[1][0] * x;
}
