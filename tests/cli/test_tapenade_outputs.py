"""Tapenade's options for files, and the files that its builds expect beside the derivatives."""
import os
from pathlib import Path

from support import CommandTest

FC = os.environ.get("FC", "gfortran")

FORTRAN = """\
module shapes
  real(8) :: gain = 2
contains
  subroutine area(r, a)
    real(8) :: r, a
    a = gain*r*r
  end subroutine
end module

subroutine top(x, y)
  use shapes
  real(8) :: x, y, weight
  call area(x, y)
  y = y*weight(3)
end subroutine

real(8) function weight(n)
  integer :: n, calls = 0
  calls = calls + 1
  weight = n*calls
end function

subroutine aside(n)
  n = 1
end subroutine
"""
FORTRAN_DRIVER = """\
real(8) :: xb, y, yb = 1
call top_b(5d0, xb, y, yb)
print '(f4.1)', xb
end
"""
C = """\
double gain = 2;
int count(void) { static int calls; return ++calls; }
void inner(const double *x, double *y) { for (int i = 0; i < 9; i++) *y += x[0] * x[0] * count(); }
void f(const double *x, double *y) { inner(x, y); }
void g(const double *x, double *y) { inner(x, y); *y *= 3; }
"""
C_DRIVER = """\
#include <stdio.h>
void f_b(const double *, double *, double *, double *), g_b(const double *, double *, double *, double *);
int main(void)
{
    double x = 1, y = 0, a = 0, b = 0;
    f_b(&x, &a, &y, &(double){1});
    g_b(&x, &b, &y, &(double){1});
    printf("%g %g", a, b);
}
"""


class Outputs(CommandTest):
    def as_tapenade(self, *arguments):
        (self.folder / "tapenade").symlink_to(self.adjoin.resolve())
        return self.run_well("./tapenade", *arguments)

    def run_fortran(self, *files):
        self.run_well(FC, *files, *self.flags("-libs"), "-o", "program")
        return self.run_well("./program").strip()

    def test_full_name(self):
        self.write("a.c")
        self.write("out/deep/keep")
        self.assertEqual(self.succeed("-outputfullname", "deep/one.cc", "-O", "out", "a.c"), ["out/deep/one.cc"])
        self.assertIn("f_d(", self.read("out/deep/one.cc"))
        self.refuse(["-outputfullname", "a.c", "a.c"], "would replace an input")
        self.refuse(["-outputfullname", "b.c", "-o", "b", "a.c"], "give one")

    def test_split_fortran(self):
        self.write("a.f90", FORTRAN)
        self.write("main.f90", FORTRAN_DRIVER)
        written = self.succeed("-b", "-head", "top(y)/(x)", "-splitoutputfiles", "a.f90")
        self.assertEqual(written, ["shapes_diff.f90", "top_b.f90"])
        self.assertEqual(self.run_fortran("a.f90", *written, "main.f90"), "60.0")

    def test_standalone_fortran(self):
        self.write("a.f90", FORTRAN)
        self.write("main.f90", FORTRAN_DRIVER)
        self.succeed("-b", "-head", "top(y)/(x)", "-standalonediff", "a.f90")
        self.assertEqual(self.run_fortran("a_b.f90", "main.f90"), "60.0")
        self.assertNotIn("ASIDE", self.read("a_b.f90"))
        self.succeed("-b", "-head", "top(y)/(x)", "-nooptim", "stripprimalcode", "a.f90")
        self.assertIn("ASIDE_NODIFF", self.read("a_b.f90"))

    def test_split_and_standalone_c(self):
        self.write("a.c", C)
        self.write("main.c", C_DRIVER)
        heads = ["-b", "-head", "f(y)/(x) g(y)/(x)", "a.c"]
        self.assertEqual(self.succeed("-splitoutputfiles", *heads), ["f_b.c", "g_b.c"])
        self.assertEqual(self.run_well(self.build("a.c", "f_b.c", "g_b.c", "main.c")), "90 756")
        self.succeed("-standalonediff", *heads)
        self.assertEqual(self.run_well(self.build("a_b.c", "main.c")), "90 756")
        self.succeed("-nooptim", "stripprimalcode", *heads)
        self.assertEqual(self.run_well(self.build("a_b.c", "main.c")), "90 756")
        self.assertIn("\nvoid g_nodiff(", self.read("a_b.c"))

    def test_messages(self):
        self.write("a.c", "void f(double x, double idle, double *y) { *y = x; }\n")
        command = [self.adjoin, "-head", "f(y)/(x, idle)", "a.c"]
        self.assertIn("'idle'", self.attempt(*command).stderr)
        self.assertFalse((self.folder / "a_d.msg").exists())
        self.assertEqual(self.attempt(*command, "-msglevel", "0").stderr, "")
        self.assertRegex(self.read("a_d.msg"), r"^1 \w+: .*'idle'.*a\.c:1")
        self.refuse(["-msglevel", "high", "a.c"], "'high'")
        self.as_tapenade("-b", "-d", "-o", "all", "-head", "f(y)/(x)", "a.c")
        self.assertTrue((self.folder / "all_db.msg").exists())

    def test_derivative_header(self):
        self.write("inc/types.h", "#pragma once\ntypedef struct { int n; double v[2]; } Body;\n")
        self.write("plain.h", "#define SCALE 3\n")
        self.write("model.h", '#include "types.h"\nextern double gain; /* of f */\ndouble f(const Body *b);')
        self.write("a.c", '#include "model.h"\n#include "plain.h"\ndouble gain = 2;\n'
                          "double f(const Body *b) { return SCALE * gain * b->v[b->n]; }\n")
        self.write("main.c", '#include "model_b.h"\n#include "types_b.h"\n#include <stdio.h>\n'
                             "int main(void) { Body_diff bb = {0}; f_b(&(Body){1, {4, 5}}, &bb, 1);\n"
                             'printf("%g %g", bb.v[1], gainb); }\n')
        self.assertEqual(self.succeed("-b", "-Iinc", "a.c", "-noinclude"), ["a_b.c"])
        self.assertEqual(self.succeed("-b", "-Iinc", "a.c"), ["a_b.c", "types_b.h", "model_b.h"])
        self.assertIn("MODEL_B_LOADED", self.read("model_b.h"))
        self.assertEqual(self.run_well(self.build("-Werror", "-Iinc", "a.c", "a_b.c", "main.c")), "6 15")

    def test_derivative_include(self):
        name = "a_member_with_a_name_that_fills_most_of_a_long_line"
        self.write("g.inc", f"      REAL*8 U(0:1), V\n      REAL*8 {name}\n      COMMON /C/ U, V\n"
                            f"      COMMON/C/{name}\n")
        self.write("a.f", f"      SUBROUTINE TOP\n      INCLUDE 'g.inc'\n      {name} = U(1)*V\n      END\n")
        self.assertEqual(self.succeed("-b", "-adjvarname", "_adjoint", "-head", f"top({name})/(u)", "a.f"),
                         ["a_b.f", "g_b.inc"])
        driver = ("      INCLUDE 'g_b.inc'\n      V = 7\n"
                  f"      {name}_adjoint = 1\n      CALL TOP_B\n      PRINT '(F3.1)', U_ADJOINT(1)\n      END\n")
        for main in ("main.f", "main.f90"):
            self.write(main, driver)
            self.assertEqual(self.run_fortran("a_b.f", main), "7.0")

    def test_callees_have_derivatives_under_the_name_tapenade(self):
        self.write("a.f90", FORTRAN)
        self.write("main.f90", "use shapes_diff\nreal(8) :: a, ad\ncall area_d(3d0, 1d0, a, ad)\nprint '(f4.1)', ad\nend\n")
        self.as_tapenade("-head", "top(y)/(x)", "a.f90")
        self.assertEqual(self.run_fortran("a.f90", "a_d.f90", "main.f90"), "12.0")

    def test_a_callee_that_cannot_be_a_head_does_no_harm(self):
        case = Path(__file__).parents[1] / "cases" / "derivatives" / "external_results_of_computed_shape.f90"
        self.assertIn("only the heads", self.as_tapenade("-head", "top(y)/(x)", case))
        self.refuse(["-specializeactivity", "positive", case], "'positive'")

    def test_declarations_that_only_tapenade_reads(self):
        self.write("a.f90", """\
module mesh
  implicit none
  type block
    integer(kind=undeclared) :: tag
    real(8) :: x
  end type
end module
module data
  use mesh
  implicit none
  type(block), dimension(nn:nn) :: blocks
contains
  subroutine top(y)
    real(8) :: y
    y = y*blocks(1)%x
  end subroutine
end module
""")
        self.refuse(["-head", "top(y)/(y)", "a.f90"], "'undeclared'")
        self.as_tapenade("-head", "top(y)/(y)", "a.f90")
        self.write("mesh.f90", self.read("a.f90").split("module data")[0].replace("undeclared", "8"))
        self.write("main.f90", "use data_diff\nreal(8) :: y = 1, yd = 2\nblocks = [block(1, 3)]\n"
                               "call top_d(y, yd)\nprint '(f3.1)', yd\nend\n")
        self.assertEqual(self.run_fortran("mesh.f90", "a_d.f90", "main.f90"), "6.0")
