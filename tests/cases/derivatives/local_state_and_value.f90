! Module variables set by host association, an implicit function result, VALUE records and an internal GOTO.
module thermo
  type air
    double precision :: t, q(2)
  end type
  double precision, dimension(3) :: coefficients = (/0.6d0, 0.07d0, 0.002d0/)
  integer :: calls = 0
contains
  double precision function vapour(a)
    type(air), value :: a
    calls = calls + 1
    a%t = a%t - 0.2d0*a%q(1)
    a%q = a%q*a%t
    vapour = coefficients(1)*exp(coefficients(2)*a%t) + coefficients(3)*a%q(2)
  end function
end module

subroutine top(x, y)
  use thermo
  double precision x(8), y(4)
  type(air) parcel
  do 20 k = 1, 4
    parcel = air(x(k), x(k + 3:k + 4))
    n = 0
10  y(k) = vapour(parcel)
    parcel%t = parcel%t + (parcel%q(1) - y(k))/2
    n = n + 1
    if (n < 3 .and. abs(parcel%q(1) - y(k)) > 1d-3) goto 10
20 continue
end
