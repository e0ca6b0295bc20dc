! Least-squares error of a polynomial. n = samples, coefficients.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(2, n(1)), x(n(2))
  real(8), intent(out) :: y
  real(8), dimension(n(1)) :: residual, power
  integer :: j
  residual = p(2, :)
  power = 1
  do j = 1, n(2)
    residual = residual - x(j)*power
    power = power*(1 - 0.1d0*p(1, :))
  end do
  y = sum(residual**2)/2
end subroutine
