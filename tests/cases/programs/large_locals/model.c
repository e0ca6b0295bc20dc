/* Each array takes most of a usual stack, so there is no room there for its shadow. */
enum { LENGTH = 700000 };

double fixed(double x)
{
    double powers[LENGTH], sum = 0;
    for (int i = 0; i < LENGTH; i++)
        powers[i] = i % 2 ? x * x : x;
    for (int i = 0; i < LENGTH; i++)
        sum += powers[i];
    return sum / LENGTH;
}

double variable(int length, double x)
{
    double sum = 0;
    for (int pass = 0; pass < 5; pass++) {
        double squares[length];
        if (pass == 1)
            continue;
        for (int i = 0; i < length; i++)
            squares[i] = x * x;
        if (pass == 3)
            return sum + squares[1];
        for (int i = 0; i < length; i++)
            sum += squares[i] / length;
    }
    return 0;
}
