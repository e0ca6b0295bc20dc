/* Derivatives cross files, keep private functions of one name apart, and share the original's globals. */
#include "expect.h"
#include "signatures.h"
#include "spring.h"

int main(void)
{
    const double position[3] = {0, 2, 5};
    double energy, energyd, positionb[3] = {0};
    stiffness = 10;
    chain_energy_d(3, position, (double[]){0, 0, 1}, &energy, &energyd);
    EXPECT_NEAR(energy, 25);
    EXPECT_NEAR(energyd, 20);
    chain_energy_b(3, position, positionb, &energy, (double[]){1});
    EXPECT_NEAR(positionb[0], -10);
    EXPECT_NEAR(positionb[1], -10);
    EXPECT_NEAR(positionb[2], 20);
    return 0;
}
