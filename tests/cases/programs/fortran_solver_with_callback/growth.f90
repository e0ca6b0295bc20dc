module growth
  use solver
  implicit none
  private
  public :: model
  real(8) :: rate
  type, extends(problem) :: quadratic
    real(8) :: a
  contains
    procedure :: residual => square
  end type
contains
  subroutine grow(u)
    real(8), intent(inout) :: u
    u = rate*u
  end subroutine

  real(8) function square(self, u)
    class(quadratic), intent(in) :: self
    real(8), intent(in) :: u
    square = self%a*u**2
  end function

  subroutine model(x, y)
    real(8), intent(in) :: x(2)
    real(8), intent(out) :: y
    type(quadratic) :: p
    rate = x(1)
    y = x(2)
    call iterate(grow, y)
    p%a = x(2)
    y = total(p, y)
  end subroutine
end module
