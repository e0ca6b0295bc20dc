"""Where nbdirsmax comes from, and what happens when it is not what the output was made for."""
import shutil
import unittest

from support import CC, CommandTest

FORTRAN = "subroutine f(x, y)\n  real x(:), y\n  y = x(1)**2\nend\n"
SIZES = "module diffsizes\n  integer, parameter :: nbdirsmax = {}\nend module\n"
DRIVER = """void f_dv(double x, double *xd, double *y, void *yd, int nbdirs);
int main(void) {{ double xd[16] = {{0}}, y, yd[16]; f_dv(1, xd, &y, yd, {}); }}
"""


class Directions(CommandTest):
    def call_with(self, nbdirs):
        self.write("main.c", DRIVER.format(nbdirs))
        return self.attempt(self.build("main.c", "a_dv.c"))

    def test_too_many_directions(self):
        self.write("a.c")
        self.assertEqual(self.succeed("-nbdirsmax", "3", "a.c"), ["a_dv.c"])
        self.assertEqual(self.call_with(3).returncode, 0)
        done = self.call_with(4)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("more directions than nbdirsmax, which is 3", done.stderr)

    def test_stride_that_nobody_gave(self):
        self.write("a.c")
        self.assertIn("exactly 16 directions", self.attempt(self.adjoin, "-multi", "a.c").stderr)
        self.assertEqual(self.call_with(16).returncode, 0)
        self.assertIn("-nbdirsmax", self.call_with(3).stderr)

    def test_c_sizes_changed(self):
        self.write("a.c")
        self.write("sizes/DIFFSIZES.inc", b"\xef\xbb\xbf#define NBDirsMax (5)\r\n")
        self.succeed("-multi", "-I", "sizes", "a.c")
        command = [CC, *self.flags("-cflags"), "-Isizes", "-c", "a_dv.c"]
        self.run_well(*command)
        self.write("sizes/DIFFSIZES.inc", "#define NBDirsMax 6\n")
        self.assertIn("NBDirsMax = 5", self.attempt(*command).stderr)

    @unittest.skipUnless(shutil.which("gfortran"), "needs gfortran")
    def test_fortran_sizes_changed(self):
        self.write("a.f90", FORTRAN)
        self.write("DIFFSIZES.f90", SIZES.format(5))
        self.succeed("-multi", "-head", "f(y)/(x)", "DIFFSIZES.f90", "a.f90")
        command = ["gfortran", "-c", "DIFFSIZES.f90", "a_dv.f90"]
        self.run_well(*command)
        self.write("DIFFSIZES.f90", SIZES.format(6))
        self.assertIn("run_adjoin_again", self.attempt(*command).stderr)

    def test_faulty_sizes(self):
        self.write("a.c")
        self.refuse(["-nbdirsmax", "0", "a.c"], "'-nbdirsmax' cannot be '0'")
        self.refuse(["-nbdirsmax", "4", "-nbdirs", "3", "a.c"], "contradicts")
        self.write("DIFFSIZES.inc", "\n#define NBDirsMax WIDTH\n")
        self.refuse(["-multi", "a.c"], "DIFFSIZES.inc:2", "-nbdirsmax N")
        self.write("DIFFSIZES.inc", "#ifdef WIDE\n#define NBDirsMax 8\n#else\n#define NBDirsMax 2\n#endif\n")
        self.refuse(["-multi", "a.c"], "2 here, but 8")
