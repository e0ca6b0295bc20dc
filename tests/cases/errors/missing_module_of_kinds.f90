! adjoin: -reverse -head 'f(y)/(x)'
! says: 'precisions'
subroutine f(x, y)
  use precisions, only: wp
  implicit none
  real(wp) :: x, y
  y = x*x
end subroutine
