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

// Of a class that is private to its file.
const Law &cubic_law();
void set_fractions(const std::vector<double> &given);
double energy(const Law &law, const std::vector<double> &densities, double scale);

} // namespace gas

#endif
