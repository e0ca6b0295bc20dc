"""-check passes right derivatives, fails wrong ones, and says what it needs."""
import os
import unittest
from unittest import mock

from support import CommandTest

WAVES = """#include <math.h>
#include <stdio.h>
void f_b(void);
void f(int m, int n, const double *x, double *y)
{
    for (int i = 0; i < m; i++) {
        y[i] = 0;
        for (int j = 0; j < n; j++)
            y[i] += log(x[j]) * sin(SCALE * i);
    }
    puts("chatter");
}
int main(void) { f_b(); }
"""
WAVES_HEAD = ["-head", "f(y[m])/(x[n])", "-DSCALE=2"]

ROOTS = """#include <math.h>
double root(double a) { return sqrt(a); }
double root_d(double a, double ad, double *value)
{
    *value = root(a);
    return ad / (2 * *value) * (a > 2 ? FACTOR : 1);
}
static double shifted(double t) { return 1 + root(t); }
double f(int n, const double *x)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += root(x[i]) * shifted(x[i] + i);
    return sum;
}
"""

BOXED = """subroutine top(n, x, y)
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  real(8), intent(out) :: y
  real(8) :: u(n), v(n)
  call cube(n, x, u)
  call square(n, u, v)
  y = sum(v*u)
end subroutine
"""

# The adjoint of `square` overwrites where it should add.
BOXES = "".join(f"""subroutine {name}(n, a, b)
  real(8) :: a(n), b(n)
  b = a**{power}
end
subroutine {name}_d(n, a, ad, b, bd)
  real(8) :: a(n), ad(n), b(n), bd(n)
  b = a**{power}
  bd = {power}*a**{power - 1}*ad
end
subroutine {name}_b(n, a, ab, b, bb)
  real(8) :: a(n), ab(n), b(n), bb(n)
  ab = {kept}{power}*a**{power - 1}*bb
  bb = 0
end
""" for name, power, kept in [("cube", 3, "ab + "), ("square", 2, "")])

DESCRIPTIONS = "".join(f"""subroutine {name}:
  shape: (param 1, param 2, param 3)
  ReadNotWritten: (1, 1, 0)
  NotReadThenWritten: (0, 0, 1)
""" for name in ["cube", "square"])


class CheckTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "scratch space").mkdir()
        self.set_variables(TMPDIR=str(self.folder / "scratch space"), CFLAGS="-O0", FFLAGS="-O0")

    def set_variables(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def check(self, status, *arguments):
        """It must end so, and leave every file as it was."""
        before = self.contents()
        done = self.attempt(self.adjoin, "-check", "-verify", *arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertEqual(self.contents(), before)
        return done

    def passes(self, *arguments):
        report = self.check(0, *arguments).stdout
        self.assertNotIn("FAILED", report)
        return report

    def fails(self, arguments, *pieces):
        done = self.check(1, *arguments)
        for piece in ["error: ", "help: ", *pieces]:
            self.assertIn(piece, done.stderr)
        return done.stdout


class Reports(CheckTest):
    def test_a_source_with_a_main_program_under_an_odd_name(self):
        self.write("my $(model); v2/a b.c", WAVES)
        report = self.passes(*WAVES_HEAD, "-set", "n=300", "-seed", "7", "my $(model); v2/a b.c")
        self.assertIn("f: 300 inputs, 10 outputs, m = 10, n = 300, double precision, seed 7", report)
        self.assertRegex(report, r"tangent against differences +\S+ +ok\ndot product.* ok\n")
        self.assertRegex(report, r"\nadjoint +[\d.]+ \w+ +[\d.]+ +[\d.]+ MiB")
        self.assertNotIn("chatter", report)

    def test_bad_scales_and_a_kink(self):
        self.write("a.c", """#include <math.h>
void f(const double x[5], double y[5])
{
    y[0] = 1e30 * x[0] * x[0];
    y[1] = sin(1e7 * x[0]);
    y[2] = log(x[1]) + exp(x[2]);
    y[3] = fabs(x[3]);
    y[4] = cos(x[4] - 1e6);
}
""")
        report = self.passes("-set", "x=0.5,1e-20,1e-20,0,1000000.5", "a.c")
        self.assertRegex(report, "cannot resolve [12] of")

    def test_fortran_modules_with_a_setup_routine(self):
        self.write("model.f90", """module model
  use grids
contains
  function heat(mesh, u, label, twice) result(h)
    type(grid), intent(in) :: mesh
    complex, intent(in) :: u(:, :)
    character(*), intent(in) :: label
    logical, intent(in) :: twice
    real :: h(2)
    if (label /= "it's" .or. .not. twice .or. size(u, 2) /= 2 .or. gain /= 3) error stop
    h = [sum(mesh%width**2)*gain, sum(abs(u))]
  end function
end module
program unused
end program
""")
        self.write("grids.f90", """module grids
  type grid
    real, allocatable :: width(:)
  end type
  real :: gain
contains
  subroutine prepare(mesh)
    type(grid), intent(inout) :: mesh
    allocate(mesh%width(3), source=0.5)
    gain = 3
  end subroutine
end module
""")
        report = self.passes("-head", "heat(heat)/(mesh%width, u[3][2])", "-setup", "Prepare", "-set", "label=it's",
                             "-set", "TWICE=.true.", "model.f90", "grids.f90")
        self.assertIn("15 inputs, 2 outputs, twice = 1, single precision", report)

    def test_components_private_state_and_arrays_that_a_setup_allocates(self):
        self.write("a.c", """#include <assert.h>
#include <stdlib.h>
typedef struct { const double *at; int count; double mass; } Body;
static double gain;
void prepare(int *n, double **x) { *x = calloc(*n = 3, sizeof **x); gain = 2; }
double f(const Body *body, int n, const double *x, const int *order)
{
    assert(n == 3 && gain == 2 && body->count == 2 && body->mass > 4 && order[0] == 2);
    return gain * body->mass * body->at[1] * body->at[0] + x[order[0]];
}
""")
        report = self.passes("-reverse", "-head", "f(f)/(body.at[body.count], x[n])", "-setup", "prepare",
                             "-set", "body.count=2", "-set", "body.mass=5:6", "-set", "order=2,0,1", "a.c")
        self.assertIn("f: 5 inputs", report)
        self.assertIn("adjoint against differences", report)


class Mismatches(CheckTest):
    def test_a_tangent_that_is_slightly_wrong_in_one_branch(self):
        self.write("a.c", ROOTS)
        self.passes("-head", "f(f)/(x[n])", "-DFACTOR=1", "a.c")
        self.set_variables(CFLAGS="-Wall -Wextra -Werror -fsanitize=address")
        report = self.fails(["-head", "f(f)/(x[n])", "-DFACTOR=1.00001", "a.c"], "the derivative of f by x[2] is",
                            "a.c:8:46: error: this call of 'root' is the first that disagrees: its tangent is wrong",
                            "call 6 of the 20")
        self.assertRegex(report, r"differences +\S+ +FAILED\ndot product.* ok\n")

    def test_single_precision_still_shows_an_error(self):
        self.write("a.c", ROOTS.replace("double", "float"))
        self.fails(["-reverse", "-head", "f(f)/(x[n])", "-set", "n=3", "-DFACTOR=1.2f", "a.c"], "a.c:8:", "call 6 of")

    def test_the_adjoint_of_a_black_box(self):
        self.write("top.f90", BOXED)
        self.write("my boxes.f90", BOXES)
        self.write("boxes.ext", DESCRIPTIONS)
        self.set_variables(LDFLAGS="'my boxes.f90'")
        report = self.fails(["-ext", "boxes.ext", "top.f90"], "in the adjoint, but",
                            "top.f90:7:3: error: this call of 'square' is the first that disagrees: its adjoint")
        self.assertRegex(report, r"differences +\S+ +ok\ndot product.* FAILED\n")


class Faults(CheckTest):
    def test_what_the_original_does_wrong(self):
        self.write("a.c", WAVES)
        for arguments, message in [
                (["-set", "x=-1"], "the original gives y[0] = NaN"),
                (["-set", "m=1"], "every derivative is zero"),
                (["-set", "x=1,2"], "-set gives 2 values to 'x', which has 10"),
                (["-set", "n=-3"], "'x' would have -3 elements"),
        ]:
            with self.subTest(message):
                self.fails([*WAVES_HEAD, *arguments, "a.c"], message)
        self.fails(["-head", "f(y[m])/(x[n - 1])", "-DSCALE=2", "a.c"],
                   "the original runs past the end of 'x', which has 9 elements")
        self.fails(["-head", "f(y[m])/(x[n*n*n])", "-DSCALE=2", "-set", "n=2000000000", "a.c"], "overflows")

    def test_a_crash_shows_what_was_printed(self):
        self.write("a.c", "#include <assert.h>\ndouble f(double x) { assert(x > 1); return x * x; }\n")
        self.fails(["a.c"], "the original crashes (Aborted)", "x > 1")

    def test_builds_that_fail(self):
        self.write("a.c", "double g(void);\ndouble f(double x) { return x * g(); }\n")
        self.fails(["a.c"], "cannot link the check", "LDFLAGS")
        self.set_variables(CFLAGS="-Dx=1")
        self.fails(["a.c"], "cannot compile 'a.c'", "a.c:2:")
        self.set_variables(CC="no-such-compiler")
        self.fails(["a.c"], "cannot run the C compiler", "CC")

    def test_requests(self):
        self.write("a.c", "int laps;\nvoid f(int n, int k, const double *w, const double *x, double *y)\n"
                          "{ for (int i = 0; i < n * laps; i++) *y += x[i] * w[i + k]; }\nvoid g(int q) {}\n")
        head = ["-check", "-head", "f(y)/(x[n])", "a.c"]
        given = [*head, "-set", "w[n]", "-set", "k=0", "-set", "laps=1"]
        for arguments, *pieces in [
                (["-check", "-head", "f(y)/(x)", "a.c"], "give it in the head", "x[n]"),
                (head, "-set 'w[n]'", "add -set k=N -set laps=N"),
                ([*given, "-set", "nn=1"], "did you mean 'n'?"),
                ([*given, "-set", "n=1.5"], "not an integer that fits"),
                ([*given, "-set", "x=1,,2"], "not a finite number"),
                ([*given, "-set", "x[2]=1"], "not a subscript"),
                ([*given, "-set", "x.a=1"], "reaches nothing"),
                ([*given, "-set", "w[n"], "not understood"),
                ([*given, "-setup", "h"], "no input defines"),
                ([*given, "-setup", "g"], "takes 'q', which is no argument of 'f'"),
                ([*given, "-seed", "x"], "whole number"),
                ([*given, "-tolerance", "2"], "between 0 and 1"),
                ([*given, "-jacobian"], "writes no file"),
                (given[1:], "add -check"),
        ]:
            with self.subTest(pieces[0]):
                self.refuse(arguments, *pieces)


if __name__ == "__main__":
    unittest.main()
