subroutine weigh(n, a, b, c)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n), b(n)
  real(8), intent(out) :: c(n)
  c = a*b**2
end subroutine

subroutine twice(x, y)
  implicit none
  real(8), intent(in) :: x(20)
  real(8), intent(out) :: y(19)
  call weigh(19, x, x(2), y)
end subroutine
