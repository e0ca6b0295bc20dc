"""Derivatives that are exact in floating point stay so in every mode."""
from support import CommandTest

BREIT_WIGNER = """\
#include <math.h>
double density(double x, double width)
{
    double half = width / 2;
    return half / (M_PI * (x * x + half * half));
}
"""
MAIN = """\
#include <stdio.h>
#include "a_d.c"
#include "a_b.c"
#include "a_dv.c"
#include "a_bv.c"
double density_jacf(double, double, double *), density_jacr(double, double, double *);
int main(void)
{
    volatile double x = 1, width = 2;
    double value, slopes[8] = {1, 1, 1, 1, 1, 1, 1, 1}, seeds[2] = {1, 3};
    slopes[0] = density_d(x, width, 1, &value);
    density_b(x, width, &slopes[1], 1);
    density_dv(x, width, seeds, &value, (void *)&slopes[2]);
    density_bv(x, width, (void *)&slopes[4], seeds);
    density_jacf(x, width, &slopes[6]);
    density_jacr(x, width, &slopes[7]);
    for (int i = 0; i < 8; i++)
        printf("%a\\n", slopes[i]);
}
"""


class Exactness(CommandTest):
    def test_breit_wigner_is_flat_in_its_width_at_half_height(self):
        self.write("a.c", BREIT_WIGNER)
        for mode, tag in (("-tangent", "f"), ("-reverse", "r")):
            self.succeed(mode, "-head", "density(density)/(width)", "a.c")
            self.succeed(mode, "-nbdirs", "2", "-head", "density(density)/(width)", "a.c")
            self.succeed(mode, "-jacobian", "-o", tag, "-head", f"density[{tag}](density)/(width)", "a.c")
        program = self.build("-O3", "-ffp-contract=off", self.write("main.c", MAIN), "f_jac.c", "r_jac.c")
        self.assertEqual([float.fromhex(line) for line in self.run_well(program).split()], [0] * 8)
