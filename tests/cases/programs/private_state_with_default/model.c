static double gain;

void init(double value)
{
    gain = value;
}

double cost(double x)
{
    if (gain == 0)
        init(1);
    return gain * x * x;
}
