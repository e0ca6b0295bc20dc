! The elemental intrinsics of Fortran 2008, and those that take numbers apart.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), parameter :: pi = 4*atan(1d0)
  y(1) = erf(x(1))*erfc(x(2)) + erfc_scaled(x(3)) + hypot(x(4), x(5))*gamma(x(6)) + log_gamma(x(7) + x(8))
  y(2) = asinh(x(1))*acosh(1 + x(2)) + atanh(x(3)/2)*tan(x(4)/2) + asin(x(5)/2)*acos(x(6)/2) &
         + atan(x(7), -x(8))/pi + sinh(x(1))/cosh(x(2))
  y(3) = bessel_j0(x(1))*bessel_j1(x(2)) + bessel_y0(x(3))*bessel_y1(x(4)) + bessel_jn(2, x(5)) &
         + modulo(-3*x(6), x(7) + 1) + mod(-3*x(6), x(8) + 1)
  y(4) = scale(x(1), 2)*fraction(x(2)) + set_exponent(x(3), 1)*exponent(x(4)) + (x(5) - aint(x(5)))*anint(x(6)) &
         + x(7)*(floor(-x(8)) + ceiling(x(8)) + nint(x(1))) + sign(x(2), 1 - x(3)) + dim(x(4), x(5)) &
         + max(x(6), x(7), x(8), tiny(x))*(1 + epsilon(x)) + min(huge(1d0), x(1))
end subroutine
