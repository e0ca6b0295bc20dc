#include "model.hpp"

#define start 0

// The caller sets this, so the output has to include the file.
static std::vector<double> fractions;

void gas::set_fractions(const std::vector<double> &given)
{
    fractions = given;
}

double gas::energy(const Law &law, const std::vector<double> &densities, double scale)
{
    std::vector<double> scaled = densities;
    double sum = start;
    for (std::size_t i = 0; i < scaled.size(); i++) {
        scaled[i] *= scale;
        if (scaled[i] < 0)
            throw static_cast<int>(i);
        sum += fractions[i] * law.pressure(scaled[i]);
    }
    return sum;
}
