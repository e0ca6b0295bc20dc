! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -tangent -head 'f(y)/(x)'
! says: 'turbulence'
subroutine f(x, y)
  use turbulence, only: viscosity
  implicit none
  real(8) :: x, y
  y = x*viscosity(x) ! error: 'viscosity'
end subroutine
