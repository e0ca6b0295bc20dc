! log(sum(exp(x))), shifted by the largest entry. n = entries.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(1)
  real(8), intent(in) :: p(*), x(n(1))
  real(8), intent(out) :: y
  real(8) :: top
  top = maxval(x)
  y = log(sum(exp(x - top))) + top
end subroutine
