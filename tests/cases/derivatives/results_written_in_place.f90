! Array results go straight to their targets only where the function cannot see those.
module result_makers
  implicit none
contains
  function f(v)
    real(8), intent(in) :: v(4)
    real(8) :: f(0:3)
    f = sin(v(4:1:-1))*v(1)
  end function
  function g(v) result(r)
    real(8), intent(in) :: v(:)
    real(8), allocatable :: r(:)
    r = cos(v)*v(size(v))
  end function
end module
subroutine top(x, y)
  use result_makers
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(4), m(4, 2)
  real(8), allocatable :: r(:)
  a = x(1:4)
  a = f(a)
  m(:, 1) = f(a)
  m(:, 2) = f(f(m(:, 1)))
  m(1, :) = g(x(5:6))
  r = g(g(x))
  r = g(r(2:5))
  y = r + sum(m, 2) + size(g(x))*f(x(5:8))
end subroutine
