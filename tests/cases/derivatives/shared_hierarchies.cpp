// Shared pointers to a base that own each other.
#include <memory>

struct Law {
    virtual ~Law() = default;
    virtual double at(double t) const = 0;
};

struct Linear : Law {
    double slope;
    explicit Linear(double k) : slope(k)
    {
    }
    double at(double t) const override
    {
        return slope * t;
    }
};

struct Stretched : Law {
    std::shared_ptr<Law> inner;
    double factor;
    Stretched(std::shared_ptr<Law> law, double k) : inner(std::move(law)), factor(k)
    {
    }
    double at(double t) const override
    {
        return inner->at(t * factor);
    }
};

extern "C" void top(const double *x, double *y)
{
    std::shared_ptr<Law> laws[3] = {std::make_shared<Linear>(x[0])};
    laws[1] = std::make_shared<Stretched>(laws[0], x[1]);
    laws[2].reset(new Stretched(laws[1], x[2]));
    for (int i = 0; i < 3; i++)
        y[i] = laws[i]->at(x[3]);
    y[3] = x[4] * static_cast<double>(laws[0].use_count());
}
