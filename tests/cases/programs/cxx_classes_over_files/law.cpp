#include "model.hpp"

gas::Law::~Law() = default;

gas::Ideal::Ideal(double value) : constant(value)
{
}

double gas::Ideal::pressure(double density) const
{
    return constant * density * density;
}

namespace
{
struct Cubic : gas::Law {
    double pressure(double density) const override
    {
        return density * density * density;
    }
};
} // namespace

const gas::Law &gas::cubic_law()
{
    static const Cubic law;
    return law;
}
