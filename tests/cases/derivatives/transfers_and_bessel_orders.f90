! TRANSFER between reals and complex numbers keeps their derivatives; BESSEL_JN gives a range of orders.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  complex(8) :: z(4)
  z = transfer(reshape(x, [2, 4]), z)**2
  y = transfer(z(2:4), 0d0, 4)*abs(transfer(x(7:), z(1)))
  y(1:2) = y(1:2)*transfer(z(1), y) + transfer(z(4), 0d0)
  y(2:) = y(2:) + bessel_jn(0, 2, x(1)) + bessel_yn(x=x(2) + 2, n1=1, n2=3)
end subroutine
