// adjoin: -reverse -head 'f(f)/(x)'
union number {
    float single;
    double wide;
};

static double value(const union number *number, int is_single)
{
    return is_single ? number->single : number->wide;
}

double f(double x, int is_single)
{
    union number from, to;
    if (is_single)
        from.single = (float)x;
    else
        from.wide = x;
    to = from; // error: reals of two sizes
    return value(&to, is_single);
}
