"""Checkpoints in time loops whose state a black box overwrites."""
import os

from support import CommandTest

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


class Replays(CommandTest):
    def check_gradient(self, *sources):
        self.run_well(FC, "-fcheck=all", *self.flags("-cflags"), *sources, *self.flags("-libs"), "-o", "program")
        for setting in [[], ["ADJOIN_CHECKPOINTS=1"], ["ADJOIN_CHECKPOINTS=3"]]:
            self.assertAlmostEqual(float(self.run_well("env", *setting, "./program")), 1, 6, setting)

    def test_a_structure_with_allocatable_components(self):
        self.write("a.f90", TYPES + MODEL)
        self.write("driver.f90", DRIVER)
        self.write("boxes.ext", "subroutine advance: external: shape: (param 1) ReadThenWritten: (1)\n")
        done = self.attempt(self.adjoin, "-b", "-explain", "-ext", "boxes.ext", "-head", "model(y)/(p)", "a.f90")
        self.assertIn("it gets checkpoints", done.stdout + done.stderr)
        self.check_gradient("a_b.f90", "driver.f90")
