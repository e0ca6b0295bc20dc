// Exceptions that the head catches, through callees with destructors, and one that is never thrown.
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

struct TooLarge : std::runtime_error {
    int which;
    explicit TooLarge(int index) : std::runtime_error("too large: " + std::to_string(index)), which(index)
    {
    }
};

struct Toll {
    double &total;
    double rate;
    ~Toll()
    {
        total += std::sin(rate * total);
    }
};

static double guarded_log(double value, int index, double &total)
{
    Toll toll{total, value};
    std::vector<double> powers{value, value * value};
    if (value > 1.2)
        throw TooLarge(index);
    if (value < 0.5)
        throw std::domain_error("too small");
    return std::log(powers[0] + powers[1]);
}

static double forgiving(double value, int index, double &total)
{
    try {
        return guarded_log(value, index, total);
    } catch (const TooLarge &error) {
        if (error.which % 2)
            throw;
        return error.which ? value * value : value;
    }
}

extern "C" void top(const double *x, double *y)
{
    if (x[0] < -5)
        throw std::invalid_argument("x[0] is " + std::to_string(x[0]));
    std::vector<double> copy(x, x + 8);
    y[3] = 0.1;
    for (int i = 0; i < 3; i++) {
        try {
            y[i] = x[7] * forgiving(x[i], i, y[3]);
            y[i] += copy.at(x[i] > 1 ? 20 : 5);
        } catch (std::out_of_range &) {
            y[i] *= x[6];
        } catch (const std::exception &error) {
            y[i] = x[i] * x[4] * (error.what()[0] == 't');
        }
    }
}
