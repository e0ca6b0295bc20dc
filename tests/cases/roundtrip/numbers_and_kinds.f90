! Constants keep their kinds and digits, and operators their precedence and rounding.
program numbers
  use, intrinsic :: iso_fortran_env
  implicit none
  real(real64), parameter :: third = 1/3.0_real64, table(3) = [0.1, 0.2, 0.3]
  integer(int64) :: big
  integer :: i, j
  real(real64) :: a, b
  complex :: z
  big = 2_int64**40 + huge(i)
  i = -7; j = 2
  a = 1d16; b = 0.1
  z = (1.5, -2)**j/(0, 1)
  print *, third, table, big, int(z'7F'), tiny(a), -huge(b)
  print *, i/j, mod(i, j), modulo(i, j), -j**2, j**i, (-1)**i, j**j**3, sign(j, i), dim(j, i)
  print *, (a + b) - a, a + (b - a), b*j/3, j/3*b, b**(-j), nint(-2.5), int(-2.5), floor(-2.5), anint(2.5d0)
  print *, z, abs(z), cmplx(b, a), cmplx(b, a, real64), real(z, real64)
  print *, ishft(i, -28), ibits(i, 1, 3), ibset(j, 4), not(i), popcnt(i), leadz(j), ishftc(j, -2, 4)
  print *, i < j .eqv. .not. j > 3 .and. i == 0 .or. .true., digits(b), precision(z), spacing(a), nearest(b, -1.0)
end program
