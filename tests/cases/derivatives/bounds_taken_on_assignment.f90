! Allocatables take, keep and lose lower bounds by assignment and SOURCE=.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: a(:), b(:), c(:, :), s
  real(8) :: e(-2:1)
  integer :: k(2)
  e = x(1:4)
  a = e
  b = a
  a = a*x(5)
  allocate (c(0:1, -1:2), source=x(6))
  c(0, :) = b
  c(1, -1:) = a**2
  k = lbound(c) + ubound(c)
  s = c(k(1), k(2))
  b = [b(-1:), s]
  deallocate (a)
  allocate (a, source=c(1, :))
  c = transpose(c)
  y = a*b*lbound(b, 1) + c(:, 1)*size(c, 2) + s*ubound(a, 1)
end subroutine
