module tank
  use, intrinsic :: iso_c_binding
  implicit none
  real(8) :: level
  integer(c_int), bind(c) :: visits = 7
  interface drain
    module procedure drain_one, drain_two
  end interface
contains
  subroutine drain_one(x, y)
    real(8), intent(in) :: x
    real(8), intent(out) :: y
    integer, save :: calls = 0
    calls = calls + 1
    level = x*calls
    y = level**2
  end subroutine

  subroutine drain_two(x, y)
    real(8), intent(in) :: x(2)
    real(8), intent(out) :: y
    y = x(1)*x(2)*gauge()
  contains
    real(8) function gauge()
      gauge = visits
    end function
  end subroutine

  subroutine reset() bind(c, name='tank_reset')
    level = 0
  end subroutine
end module

! Its undeclared variable has the name that the derivative of `level` would.
function depth(scale)
  use tank
  real(8) :: depth
  levelb = 2
  if (scale > 0) depth = level*levelb*scale
end function

real(8) function twice()
  real(8) depth
  twice = 2*depth(1.0)
end function
