// Objects that the caller makes, a virtual function in another file, private state, and an exception that
// leaves the adjoint.
#include "expect.h"
#include "model.hpp"

namespace gas
{
void energy_b(const Law &law, Law &lawb, const std::vector<double> &densities,
              std::vector<double> &densitiesb, double scale, double *scaleb, double energyb);
}

int main()
{
    gas::set_fractions({0.25, 0.75});
    const gas::Ideal law(3);
    gas::Ideal lawb(0);
    std::vector<double> densitiesb(2);
    double scaleb = 0;
    int refused = -1;
    try {
        gas::energy_b(law, lawb, {1, -2}, densitiesb, 2, &scaleb, 1);
    } catch (int index) {
        refused = index;
    }
    EXPECT(refused == 1);

    lawb.constant = densitiesb[0] = densitiesb[1] = 0;
    gas::energy_b(law, lawb, {1, 2}, densitiesb, 2, &scaleb, 1);
    EXPECT_NEAR(lawb.constant, 13);
    EXPECT_NEAR(densitiesb[0], 6);
    EXPECT_NEAR(densitiesb[1], 36);
    EXPECT_NEAR(scaleb, 39);

    gas::energy_b(gas::cubic_law(), lawb, {1, 2}, densitiesb, 2, &scaleb, 1);
    EXPECT_NEAR(scaleb, 75);
}
