// adjoin: -reverse -head 'enrgy(y)/(x)'
// says: 'enrgy'
// says: 'energy'
void energy(double x, double *y)
{
    *y = x * x;
}
