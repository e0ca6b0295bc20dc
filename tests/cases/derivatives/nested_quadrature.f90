! Two internal procedures go to one recursive routine of a module, whose derivative tells them apart by address.
module quadrature
  implicit none
contains
  recursive subroutine integrate(f, from, to, area, depth)
    interface
      real(8) function f(t)
        real(8), intent(in) :: t
      end function
    end interface
    real(8), intent(in) :: from, to
    real(8), intent(out) :: area
    integer, intent(in) :: depth
    real(8) :: left, right
    area = f((from + to)/2)*(to - from)
    if (depth == 0) return
    call integrate(f, from, (from + to)/2, left, depth - 1)
    call integrate(f, (from + to)/2, to, right, depth - 1)
    area = left + right
  end subroutine
end module

subroutine top(x, y)
  use quadrature
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: level
  call integrate(outer, 0d0, x(1), y(1), 1)
  y(2:) = x(2:4)*level
contains
  real(8) function outer(t)
    real(8), intent(in) :: t
    level = t
    call integrate(inner, x(5), t, outer, 1)
  end function
  real(8) function inner(t)
    real(8), intent(in) :: t
    inner = sin(t*level*x(6))
  end function
end subroutine
