"""-context: a main program that checks the derivative of the head that it calls."""
import re

from support import CC
from test_tapenade import KIT, TapenadeTest

C_MODEL = """\
#include <math.h>
#include "model.h"
double gain = 1.5;
double cost(const double *x, int n, struct grid *grid, double shift, double *flux, double *work)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        work[i] = sin(x[i] + shift) * gain;
    for (int i = 0; i < grid->count; i++)
        sum += grid->depth[i] * work[i % n] * work[i % n] + grid->corner[i % 2][1];
    *flux = sum * x[0];
    return sum;
}
"""
C_HEADER = """\
struct grid { int count; double *depth, corner[2][2], unused; };
double cost(const double *x, int n, struct grid *grid, double shift, double *flux, double *work);
"""
C_MAIN = """\
#include <stdlib.h>
#include "model.h"
static double results[3];
static void study(const double *x, int n, struct grid *grid)
{
    double work[n];
    results[0] = cost(x, n, grid, 0.25, &results[1], work);
}
int main(void)
{
    double x[4] = {0.3, 0.5, 0.7, 1.1};
    struct grid grid = {6, malloc(6 * sizeof(double)), {{1, 2}, {3, 4}}, 0};
    for (int i = 0; i < 6; i++)
        grid.depth[i] = 1 + i;
    study(x, 4, &grid);
    free(grid.depth);
    return 0;
}
"""
MODULE = """\
module m
  implicit none
  type grid
    integer :: count
    real(8), allocatable :: depth(:, :)
    real(8) :: corner(2)
  end type
  real(8), allocatable :: gain(:)
contains
  real(8) function cost(x, g, shift, flux, extra)
    real(8), intent(in) :: x(:), shift
    type(grid), intent(in) :: g
    real(8), intent(out) :: flux(2)
    real(8), optional :: extra
    cost = sum(sin(x + shift)*gain)*sum(g%depth**2) + g%corner(2)
    if (present(extra)) cost = cost*extra
    flux = cost*x(:2)
  end function
end module
"""
FREE_MAIN = """\
subroutine study(x)
  use m, only: grid, cost
  real(8) :: x(6), flux(2), total
  type(grid) :: g
  allocate (g%depth(0:1, 2))
  g%depth = 0.5
  g%corner = 2
  total = cost(x(::2), g, 0.25d0, flux)
end subroutine
program main
  use m
  real(8) :: x(6) = [0.3, 9.0, 0.5, 9.0, 0.7, 9.0]
  gain = [1, 2, 3]
  call study(x)
end program
"""
FIXED_FORM = """\
      PROGRAM MAIN
      DOUBLE PRECISION A(3,2), Y, P
      COMMON /C/ P
      DATA A /1, 2, 3, 4, 5, 6/
      P = 0.5
      CALL MODEL(A, 3, Y)
      END
      SUBROUTINE MODEL(A, N, Y)
      DOUBLE PRECISION A(N,2), Y, P, TWICE
      COMMON /C/ P
      Y = 0
      DO 10 I = 1, N
        A(I,2) = A(I,2)*TWICE(1D0)
   10   Y = Y + P*A(I,1)*A(I,2)
      END
      DOUBLE PRECISION FUNCTION TWICE(X)
      DOUBLE PRECISION X
      TWICE = 2*X
      END
"""


class Context(TapenadeTest):
    def condensed(self, phase):
        done = self.run_with(DBAD_PHASE=phase, ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(done.returncode, 0, done.stderr)
        return {name: float(number) for name, number in re.findall(r"Condensed (\w+): *(\S+)", done.stdout)}

    def check(self, options, sources, compiler, beside=(), kit=("adContext.c",)):
        """Returns the condensed tangent, which must match the divided difference and the adjoint."""
        printed = []
        for mode in "db":
            said = self.tapenade(f"-{mode}", "-verify", *options, *sources)
            written = [name for name in re.findall(r"@@ Created file (\S+)", said) if name[-4:] != ".msg" and name[-2:] != ".h"]
            self.run_well(*compiler, *beside, *written, *(KIT / name for name in kit), "-lm")
            printed += [self.condensed(phase) for phase in ((1, 2) if mode == "d" else (2,))]
        moved, tangent, adjoint = printed
        self.assertAlmostEqual((moved["result"] - tangent["result"]) / 1e-8 / tangent["tangent"], 1, 5)
        self.assertAlmostEqual(adjoint["adjoint"] / tangent["tangent"], 1, 12)
        return tangent["tangent"]

    def test_weights(self):
        self.write("a.c", "void f(double x, double *y) { *y = x * x; }\nint main(void) { double y; f(3, &y); }\n")
        tangent = self.check(["-debugTGT", "-head", "f(y)/(x)"], ["a.c"], [CC], kit=("adDebug.c", "adContext.c"))
        self.assertAlmostEqual(tangent, 1.87 * 6 * 1.87, 12)

    def test_c(self):
        self.write("model.h", C_HEADER)
        self.check(["-context", "-head", "cost(cost flux)/(x grid shift gain)"],
                   [self.write("model.c", C_MODEL), self.write("main.c", C_MAIN)],
                   [CC, "-Wall", "-Werror", "-fsanitize=address,undefined"])

    def test_modules(self):
        sources = [self.write("m.f90", MODULE), self.write("main.f90", FREE_MAIN)]
        self.check(["-context", "-head", "cost(cost flux)/(x g shift gain extra)"], sources,
                   ["gfortran", "-std=f2008", "-fcheck=all,no-array-temps"], beside=sources[:1], kit=("adDebug.c",))

    def test_fixed_form(self):
        self.check(["-context", "-head", "model(y a)/(a p)"], [self.write("a.f", FIXED_FORM)], ["gfortran", "-O2"])

    def test_no_effect_without_a_main_program(self):
        self.succeed("-b", "-d", "-context", "-head", "f(y)/(x)", self.write("a.c"))
        self.assertNotIn("adContext", self.read("a_db.c"))

    def test_refusals(self):
        self.write("a.f", FIXED_FORM.replace("A(N,2)", "A(N,*)"))
        self.refuse(["-context", "-head", "model(y)/(a)", "a.f"], "a.f:8", "the size of 'a' is not declared")
        self.refuse(["-context", "-b", "-d", "-head", "model(y)/(p)", "a.f"], "one mode")
