"""The names of functions' adjoints, where routines and variables follow one pattern."""
import os

from support import ADJOIN, CommandTest

FC = os.environ.get("FC", "gfortran")
TAPENADE = ADJOIN.parent / "lib" / "adjoin" / "tapenade" / "bin" / "tapenade"

FORTRAN = """\
module parts
  interface power
    module procedure square
  end interface
contains
  real(8) function square(x)
    real(8) :: x
    square = x*x
  end function
  function cube(x) result(y)
    real(8) :: x, y
    y = x**3
  end function
  function pair(x)
    real(8) :: x, pair(2)
    pair = [x, 2*x]
  end function
  integer function halve(x)
    real(8) :: x
    x = x/2
    halve = 0
  end function
end module

real(8) function top(x)
  use parts
  real(8) :: x, z
  z = x
  if (halve(z) == 0) top = power(z) + cube(x) + sum(pair(x))
end function
"""
FORTRAN_DRIVER = """\
use parts_diff
real(8) :: x = 2, b(6) = [0, 0, 0, 0, 0, 2], seeds(6) = 1
call square_b0(x, b(1), square_b=seeds(1))
call power_b(x, b(2), seeds(2))
call cube_b(x, b(3), seeds(3))
call pair_b0(x, b(4), seeds(4:5))
call top_b0(x, b(5), seeds(6))
call halve_b(x, b(6))
print '(6i3)', nint(b)
end
"""


class Seeds(CommandTest):
    def test_the_seed_takes_the_name_in_fortran(self):
        self.write("a.f90", FORTRAN)
        self.write("driver.f90", FORTRAN_DRIVER)
        self.run_well(TAPENADE, "-b", "-adjvarname", "_b", "-head", "top(top)/(x)", "a.f90")
        self.run_well(FC, "a_b.f90", "driver.f90", "-o", "program")
        self.assertEqual(self.run_well("./program").split(), ["4", "4", "12", "3", "16", "1"])

    def test_only_an_untagged_adjoint_clashes_in_c(self):
        self.write("a.c", "double f(double x) { return x * x; }\n")
        self.succeed("-b", "-d", "-adjvarname", "_b", "-tgtvarname", "_d", "-head", "f(f)/(x) f[X](f)/(x)", "a.c")
        for heading in ["void f_b0(double x, double *x_b, double f_b)", "void f_bX(", "double f_d("]:
            self.assertIn(heading, self.read("a_db.c"))
