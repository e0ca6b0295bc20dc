// Objects that are left half made, results that are not returned after all, and exceptions that carry reals.
#include <functional>
#include <stdexcept>
#include <vector>

struct Overshoot : std::runtime_error {
    double excess;
    explicit Overshoot(double by) : std::runtime_error("overshoot"), excess(by)
    {
    }
};

static double checked(double value)
{
    if (value > 1.3)
        throw Overshoot(value * value);
    if (value < 0.4)
        throw std::domain_error("too small");
    return value;
}

// Since its move may throw, a growing vector copies it.
struct Sample {
    std::vector<double> values;
    double weight;
    explicit Sample(double value) : values(2, value), weight(checked(value))
    {
    }
    Sample(const Sample &other) : values(other.values), weight(2 * other.weight)
    {
    }
    Sample(Sample &&other) : values(std::move(other.values)), weight(other.weight)
    {
    }
};

static std::vector<double> third_attempt(double value)
{
    for (int i = 0;; i++) {
        std::vector<double> attempt(2, value);
        if (i == 2)
            return attempt;
        value = attempt[0] * attempt[1];
    }
}

extern "C" void top(const double *x, double *y)
{
    y[0] = y[1] = y[2] = 0;
    const std::function<double(double)> check = checked;
    std::vector<Sample> samples;
    for (int i = 0; i < 7; i++) {
        try {
            y[0] += std::function<double(double)>(check)(i % 2 ? x[i] : 1) * x[i];
            samples.emplace_back(x[i]);
        } catch (const Overshoot &overshoot) {
            y[1] += overshoot.excess * x[7];
        } catch (const std::exception &) {
            y[1] *= x[i];
        }
    }
    for (const Sample &sample : samples)
        y[2] += sample.weight * sample.values[1];
    y[3] = third_attempt(x[7])[1];
}
