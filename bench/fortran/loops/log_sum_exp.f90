! log(sum(exp(x))), shifted by the largest entry. n = entries.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(1)
  real(8), intent(in) :: p(*), x(*)
  real(8), intent(out) :: y
  real(8) :: top, total
  integer :: i
  top = x(1)
  do i = 2, n(1)
    top = max(top, x(i))
  end do
  total = 0
  do i = 1, n(1)
    total = total + exp(x(i) - top)
  end do
  y = log(total) + top
end subroutine
