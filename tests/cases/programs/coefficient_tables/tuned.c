/* Here a routine outside the head writes the table, through the member that holds its address. */
static double terms[] = {1, 0};
static const struct {
    double *coefficients;
} line = {terms};

void tune(double slope)
{
    line.coefficients[0] = slope;
}

double tuned(double x)
{
    return line.coefficients[0] * x + line.coefficients[1];
}
