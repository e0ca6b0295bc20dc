"""-sweeps: what it refuses, when it generates and when the program runs."""
import shlex
import unittest

from support import CC, CommandTest

MODEL = "void f(const double *x, double *y) { *y = x[0] * x[1]; }\n"
DRIVER = r"""
#include <adjoin.h>
void f_fwd(const double *x, double *xb, double *y, double *yb), f_bwd(const double *x, double *xb, double *y, double *yb);
int main(int count, char **words)
{
    double x[2] = {2, 3}, xb[2] = {0}, other[2] = {0}, y, yb = 1;
    if (words[1][0] != 'u')
        f_fwd(x, xb, &y, &yb);
    if (words[1][0] == 'r')
        adjoin_release();
    f_bwd(x, words[1][0] == 'o' ? other : xb, &y, &yb);
    return xb[0] != 3;
}
"""


class Sweeps(CommandTest):
    def test_a_sweep_needs_its_recording(self):
        self.write("f.c", MODEL)
        self.write("driver.c", DRIVER)
        self.run_well(self.adjoin, "-reverse", "-sweeps", "f.c")
        cflags, libs = (shlex.split(self.run_well(self.adjoin, query)) for query in ("-cflags", "-libs"))
        self.run_well(CC, *cflags, "driver.c", "f_b.c", *libs, "-o", "program")
        self.run_well("./program", "fine")
        for misuse, message in (("unrecorded", "call f_fwd first"), ("released", "call f_fwd first"),
                                ("other", "'xb' is not the array that f_fwd was given")):
            with self.subTest(misuse):
                done = self.attempt("./program", misuse)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(message, done.stderr)

    def test_it_is_for_adjoints(self):
        self.write("f.c", MODEL)
        done = self.attempt(self.adjoin, "-sweeps", "f.c")
        self.assertEqual(done.returncode, 1)
        self.assertIn("-sweeps is for adjoints", done.stderr)


if __name__ == "__main__":
    unittest.main()
