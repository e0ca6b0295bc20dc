// adjoin: -p
// adjoin: -reverse -head square -outputlanguage c
// adjoin: -reverse -head square -context
// says: C++
double square(double x)
{
    return x * x;
}

int main()
{
    return square(0) > 0;
}
