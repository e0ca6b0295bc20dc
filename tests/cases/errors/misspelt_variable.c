// adjoin: -reverse -head 'energy(y)/(sped)'
// says: 'sped'
// says: 'speed'
void energy(double speed, double *y)
{
    *y = speed * speed;
}
