// Several bases, members in a base's padding, owners of derived objects, dynamic_cast and CRTP.
#include <cmath>
#include <memory>
#include <vector>

namespace
{
struct Force {
    int calls = 0;
    virtual ~Force() = default;
    virtual double at(double r) = 0;
};
struct Named {
    double weight;
    explicit Named(double w) : weight(w)
    {
    }
    virtual double scale() const
    {
        return weight;
    }
};
struct Spring : Force {
    int power;
    double stiffness;
    Spring(double k, int p) : power(p), stiffness(k)
    {
    }
    double at(double r) override
    {
        return ++calls * stiffness * std::pow(r, power);
    }
};
struct Table : Force, Named {
    std::vector<double> values;
    Table(double w, const double *from) : Named(w), values(from, from + 3)
    {
    }
    double at(double r) override
    {
        return scale() * (values[0] + r * values[1]);
    }
    double scale() const override
    {
        return Named::scale() * values[2];
    }
};
template <class Derived> struct Twice {
    double twice(double v) const
    {
        return 2 * static_cast<const Derived *>(this)->once(v);
    }
};
struct Decay : Twice<Decay> {
    double rate;
    double once(double v) const
    {
        return std::exp(-rate * v);
    }
};
} // namespace

extern "C" void top(const double *x, double *y)
{
    std::vector<std::unique_ptr<Force>> forces;
    forces.push_back(std::make_unique<Spring>(x[0], 2));
    forces.emplace_back(new Table(x[1], x + 2));
    forces.push_back(std::make_unique<Spring>(x[5], 3));
    y[0] = y[1] = 0;
    for (auto &force : forces) {
        y[0] += force->at(x[6]) * force->at(x[7]);
        if (auto *table = dynamic_cast<Table *>(force.get())) {
            const Named &named = *table;
            y[1] += named.scale() * x[0];
        }
    }
    Decay decay;
    decay.rate = x[3];
    y[2] = decay.twice(x[4]);
    double (Decay::*method)(double) const = &Decay::once;
    double Decay::*member = &Decay::rate;
    y[3] = (decay.*method)(x[1]) * decay.*member;
}
