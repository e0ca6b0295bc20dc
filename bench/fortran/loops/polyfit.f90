! Least-squares error of a polynomial. n = samples, coefficients.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(2, n(1)), x(n(2))
  real(8), intent(out) :: y
  real(8) :: total, residual, power
  integer :: i, j
  total = 0
  do i = 1, n(1)
    residual = p(2, i)
    power = 1
    do j = 1, n(2)
      residual = residual - x(j)*power
      power = power*(1 - 0.1d0*p(1, i))
    end do
    total = total + residual**2
  end do
  y = total/2
end subroutine
