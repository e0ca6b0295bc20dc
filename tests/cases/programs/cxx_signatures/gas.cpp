#include "gas.hpp"

namespace gas
{

double Model::density(const double &pressure, Law law) const
{
    return scale * pressure * (law == Law::dense ? pressure : 1);
}

double energy(const std::vector<double> &x, Model &model, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += model.scale * x[i] * x[i];
    return sum;
}

void heat(double &t, const Table<double, 2> &table)
{
    t = t * table.values[0] + table.values[1];
}

void heat(double &t, double amount)
{
    t *= amount;
}

State compressed(State state, double ratio)
{
    return {state.pressure * ratio, state.temperature * state.pressure};
}

std::vector<double> squares(std::vector<double> x)
{
    std::vector<double> y(x.size());
    for (unsigned i = 0; i < x.size(); i++)
        y[i] = x[i] * x[i];
    return y;
}

// Newton's method for square roots, which throws if it goes on for long.
double marched(const double *x, double *u, int n, int steps)
{
    for (int i = 0; i < n; i++)
        u[i] = x[i];
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < n; i++)
            u[i] = (u[i] + x[i] / u[i]) / 2;
        if (step == 3000)
            throw step;
    }
    return u[0] * u[0] * u[1] * u[1];
}

void spread(const std::vector<double> &x, std::vector<double> &y)
{
    y[0] = x.front() * x.back();
    y.back() = x[1];
}

} // namespace gas
