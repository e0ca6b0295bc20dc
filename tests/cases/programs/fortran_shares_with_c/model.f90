module shared
  use, intrinsic :: iso_c_binding
  real(c_double), bind(c, name='gain') :: factor
end module

subroutine model(x, y)
  use shared
  implicit none
  real(8) :: x(2), y, pair(2)
  integer :: n
  common /state/ pair, n
  n = 2
  pair = x
  factor = x(1)
  call gather(y)
end subroutine
