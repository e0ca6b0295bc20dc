subroutine run(x, y)
  use physics
  implicit none
  real(wp), intent(in) :: x
  real(wp), intent(out) :: y
  real(wp), external :: cube
  call prepare(3)
  y = cube(flux(x))
end subroutine

subroutine prepare(n)
  use physics
  implicit none
  integer, intent(in) :: n
  gain = n
end subroutine
