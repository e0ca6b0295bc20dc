#ifndef MODEL_HPP
#define MODEL_HPP

#include <vector>

namespace gas
{

struct Law {
    virtual ~Law();
    virtual double pressure(double density) const = 0;
};

class Ideal : public Law
{
  public:
    explicit Ideal(double value);
    double pressure(double density) const override;
    double constant;
};

void set_fractions(const std::vector<double> &given);
double energy(const Law &law, const std::vector<double> &densities, double scale);

} // namespace gas

#endif
