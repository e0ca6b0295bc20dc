#include "model.hpp"

gas::Law::~Law() = default;

gas::Ideal::Ideal(double value) : constant(value)
{
}

double gas::Ideal::pressure(double density) const
{
    return constant * density * density;
}
