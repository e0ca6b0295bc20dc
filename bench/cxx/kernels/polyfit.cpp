// Least-squares error of a polynomial.
#include <vector>

class Polynomial
{
  public:
    explicit Polynomial(const std::vector<double> &coefficients) : coefficients_(coefficients)
    {
    }

    double operator()(double t) const
    {
        double value = 0, power = 1;
        for (double coefficient : coefficients_) {
            value += coefficient * power;
            power *= t;
        }
        return value;
    }

  private:
    const std::vector<double> &coefficients_;
};

void kernel(const std::vector<int> &, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const Polynomial fit(x);
    double total = 0;
    for (std::size_t i = 0; i < p.size() / 2; i++) {
        double residual = p[2 * i + 1] - fit(1 - 0.1 * p[2 * i]);
        total += residual * residual;
    }
    y = total / 2;
}
