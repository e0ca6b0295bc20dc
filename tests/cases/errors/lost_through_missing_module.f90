! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -tangent -head 'f(y)/(x)'
! says: 'exchange'
subroutine f(x, y)
  use exchange
  implicit none
  real(8) :: x, y
  buffer = x*x
  y = x*buffer
end subroutine
