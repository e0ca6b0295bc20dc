// Fourth-order Runge-Kutta on a chain u[i]' = x[i] u[i-1].
#include <numeric>
#include <vector>

using State = std::vector<double>;

struct Chain {
    const State &rates;

    void operator()(const State &u, State &slope) const
    {
        slope[0] = rates[0];
        for (std::size_t i = 1; i < u.size(); i++)
            slope[i] = rates[i] * u[i - 1];
    }
};

class Stepper
{
  public:
    explicit Stepper(std::size_t size) : trial(size), k1(size), k2(size), k3(size), k4(size)
    {
    }

    template <class System> void step(const System &system, State &u, double h)
    {
        system(u, k1);
        aim(u, 0.5 * h, k1);
        system(trial, k2);
        aim(u, 0.5 * h, k2);
        system(trial, k3);
        aim(u, h, k3);
        system(trial, k4);
        for (std::size_t i = 0; i < u.size(); i++)
            u[i] += h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
    }

  private:
    void aim(const State &u, double h, const State &slope)
    {
        for (std::size_t i = 0; i < u.size(); i++)
            trial[i] = u[i] + h * slope[i];
    }

    State trial, k1, k2, k3, k4;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const int steps = n[1];
    State u = p;
    Stepper stepper(u.size());
    for (int t = 0; t < steps; t++)
        stepper.step(Chain{x}, u, 2.0 / steps);
    y = std::inner_product(u.begin(), u.end(), u.begin(), 0.0);
}
