/* C sets a Fortran module's variable through a passive call, and gives a Fortran solver its own callback. */
#include "expect.h"

void model_d(double *u, double *ud);

int main(void)
{
    double u = 3, ud = 1;
    model_d(&u, &ud);
    EXPECT_NEAR(u, 648);
    EXPECT_NEAR(ud, 864);
    return 0;
}
