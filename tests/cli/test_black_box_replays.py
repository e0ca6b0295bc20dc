"""Checkpoints in time loops whose state a black box overwrites."""
import os

from support import CC, CommandTest

FC = os.environ.get("FC", "gfortran")

TYPES = """\
module states
  type state
    integer :: calls = 0
    real(8) :: gain = 1
    real(8), allocatable :: u(:), rates(:,:), none(:), absent(:)
  end type
end module
"""
MODEL = """\
subroutine model(s, p, y)
  use states
  type(state) :: s
  real(8) :: p, y
  y = 0
  do step = 1, 12
    do i = 0, 2
      s%u(i) = sin(s%u(i)) + p*s%rates(1, 2)*s%gain + 1d0/(1 + s%calls)
    end do
    call advance(s)
    y = y + sum(s%u**2)
  end do
  call advance(s)
  y = y + s%u(1)**2
end subroutine
"""
DRIVER = """\
subroutine advance(s)
  use states_diff
  type(state) :: s
  s%u = s%u**2/4
  s%rates = s%rates/2 + 0.1d0
  s%gain = s%gain*0.9d0
  s%calls = s%calls + 1
end subroutine

subroutine advance_b(s, sb)
  use states_diff
  type(state) :: s
  type(state_diff) :: sb
  sb%u = sb%u*s%u/2
end subroutine

program driver
  use states_diff
  type(state) :: s
  type(state_diff) :: sb
  real(8) :: y, above, below, pb = 0, yb = 1
  call start
  call model_nodiff(s, 0.5d0 + 1d-6, above)
  call start
  call model_nodiff(s, 0.5d0 - 1d-6, below)
  call start
  call model_b(s, sb, 0.5d0, pb, y, yb)
  print *, pb/((above - below)/2d-6)
contains
  subroutine start
    s = state()
    allocate (s%u(0:2), s%rates(2, 2), s%none(0))
    s%u = [0.1d0, 0.4d0, 0.9d0]
    s%rates = 1
  end subroutine
end program
"""
LATE_MODEL = """\
#include <math.h>
void fill(double u, double *w);
void model(double p, double *w, double *y)
{
    double u = 0.3;
    for (int step = 0; step < 12; step++)
        for (int i = 0; i < 2; i++)
            u = sin(u * w[i]) + p;
    fill(u, w);
    *y = w[0] * w[1] + u;
}
"""
LATE_DRIVER = r"""
#include <stdio.h>
void fill(double u, double *w) { w[0] = u; w[1] = 2 * u; }
void fill_b(double u, double *ub, double *w, double *wb) { *ub += wb[0] + 2 * wb[1]; wb[0] = wb[1] = 0; }
void model(double, double *, double *);
void model_b(double, double *, double *, double *, double *, double *);
int main(void)
{
    double above, below, y, yb = 1, pb = 0;
    model(0.5 + 1e-6, (double[]){0.7, 0.9}, &above);
    model(0.5 - 1e-6, (double[]){0.7, 0.9}, &below);
    model_b(0.5, &pb, (double[]){0.7, 0.9}, (double[]){0, 0}, &y, &yb);
    printf("%.9f\n", pb / ((above - below) / 2e-6));
}
"""


class Replays(CommandTest):
    def check_gradient(self, compiler, *words):
        self.run_well(compiler, *self.flags("-cflags"), *words, *self.flags("-libs"), "-o", "program")
        for setting in [[], ["ADJOIN_CHECKPOINTS=1"], ["ADJOIN_CHECKPOINTS=3"]]:
            self.assertAlmostEqual(float(self.run_well("env", *setting, "./program")), 1, 6, setting)

    def test_a_structure_with_allocatable_components(self):
        self.write("a.f90", TYPES + MODEL)
        self.write("driver.f90", DRIVER)
        self.write("boxes.ext", "subroutine advance: external: shape: (param 1) ReadThenWritten: (1)\n")
        done = self.attempt(self.adjoin, "-b", "-explain", "-ext", "boxes.ext", "-head", "model(y)/(p)", "a.f90")
        self.assertIn("it gets checkpoints", done.stdout + done.stderr)
        self.check_gradient(FC, "-fcheck=all", "a_b.f90", "driver.f90")

    def test_an_array_of_unknown_extent_after_the_loop(self):
        self.write("a.c", LATE_MODEL)
        self.write("driver.c", LATE_DRIVER)
        self.write("boxes.ext", "subroutine fill: external: shape: (param 1, param 2)\n"
                                "  ReadNotWritten: (1, 0) NotReadThenWritten: (0, 1)\n")
        self.succeed("-b", "-ext", "boxes.ext", "-head", "model(y, w)/(p)", "a.c")
        self.check_gradient(CC, "a.c", "a_b.c", "driver.c")
