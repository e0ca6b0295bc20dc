static unsigned state = 1;

void seed(unsigned value)
{
    state = value;
}

double noise(void)
{
    return state++;
}
