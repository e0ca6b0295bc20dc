"""A time loop that is run in blocks, of which one alone outgrows the budget."""
from support import CommandTest

MODEL = """\
#include <math.h>
static void step(double *u, double p, int *status, int depth)
{
    for (int i = 0; i < 100; i++)
        u[i] = sin(u[i] + u[(i + 1) % 100]) * 0.4 + p;
    *status = u[0] > 100;
    if (depth)
        step(u, p, status, depth - 1);
}
void model(double *u, double p, int blocks, int steps, double *y)
{
    for (int block = 0; block < blocks; block++) {
        int status = 0;
        for (int t = 0; t < steps && !status; t++)
            step(u, p, &status, 1);
    }
    *y = u[0];
}
"""
DRIVER = r"""
#include <stdio.h>
void model_b(double *, double *, double, double *, int, int, double *, double *);
int main(void)
{
    double u[100] = {0}, ub[100] = {0}, pb = 0, y, yb = 1;
    model_b(u, ub, 0.5, &pb, 2, 1000, &y, &yb);
    printf("%.12f\n", pb);
}
"""


class Blocks(CommandTest):
    def test_a_status_that_is_local_to_a_block(self):
        self.write("a.c", MODEL)
        self.write("driver.c", DRIVER)
        self.succeed("-b", "-head", "model(y)/(p, u)", "a.c")
        program = self.build("a_b.c", "driver.c")
        self.assertEqual(self.run_well("env", "ADJOIN_MEMORY=256K", program), self.run_well(program))
