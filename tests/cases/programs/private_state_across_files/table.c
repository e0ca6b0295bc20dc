static double table[4];
static int length;

void fill(int n)
{
    for (length = 0; length < n; length++)
        table[length] = length + 1;
}

double polynomial(double t)
{
    double s = 0;
    for (int i = 0; i < length; i++)
        s = s * t + table[i];
    return s;
}
