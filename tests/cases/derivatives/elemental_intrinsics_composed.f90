! Intrinsics that are built from several operations, on arrays and with mixed kinds and signs.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer(2) :: small
  integer(8) :: wide
  integer :: k(4)
  small = -7_2
  wide = 3
  k = [5, -5, 6, -6]
  y = modulo(x(1:4)*k, -9.5d0*x(5:8)**0) + mod(x(5:8)*k, 20d0)*modulo(k, 4)/modulo(7, -4) &
      + sign(x(1:4), real(k, 8))*sign(2, k)
  y(1) = y(1) + erfc_scaled(x(1)) + erfc_scaled(30 + x(2))*100 + dim(x(3) + 2, x(4))*dim(k(1), 2) + x(5)**small + x(6)**wide
  y(2) = y(2) + fraction(x(1) + 4)*exponent(x(2) + 8) + scale(x(3), k(1))/32 + set_exponent(x(4) + 2, 2) + nearest(x(5), 1d0)
  y(3) = y(3) + max(x(1), x(2) + 2, 0.1d0)*min(k(1), k(3), 9) + nint(-2.5d0*k(1)/5)*x(3) &
         + floor(-x(4)/2)*x(5) + ceiling(x(6)/2)*x(6)
  y(4) = y(4) + atan(x(1), x(2)) + real(cmplx(x(3), x(4), 8)**k(1)*conjg(cmplx(x(5), kind=8)))/10 + (-2)**wide*x(6)/8 &
         + iand(ibset(k(1), 1), 6)*x(7) + merge(x(8), -x(8), btest(k(3), 1) .neqv. k(2) > 0) + abs(small)/2*x(1) &
         + ishft(k(1), -1)*x(2) + ibits(k(3), 1, 2)*x(3) + shiftl(1, 2)*x(4)*(1 + spacing(x(5)) + epsilon(x))
end subroutine top
