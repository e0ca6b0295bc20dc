// Prints what is wrong, so a program that passes prints nothing.
#include <cmath>
#include <cstdio>
#include <initializer_list>

template <class T>
void check(int line, const T *found, std::initializer_list<double> wanted, double tolerance)
{
    for (double value : wanted)
        if (!(std::fabs(*found++ - value) <= tolerance * std::fabs(value)))
            std::printf("line %d: %.17g is not %.17g\n", line, double(found[-1]), value);
}

inline void check(int line, std::initializer_list<double> found, std::initializer_list<double> wanted,
                  double tolerance)
{
    check(line, found.begin(), wanted, tolerance);
}

#define ALL(...) {__VA_ARGS__}
#define CHECK(found, ...) check(__LINE__, found, {__VA_ARGS__}, 1e-13)
#define CHECK_DIGITS(found, ...) check(__LINE__, found, {__VA_ARGS__}, 5e-10)
