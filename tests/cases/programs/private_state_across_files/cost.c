double polynomial(double t);
double noise(void);
static double table[2];

double cost(double x)
{
    for (int i = 0; i < 2; i++)
        table[i] = noise() * polynomial(x);
    return table[0] + table[1];
}
