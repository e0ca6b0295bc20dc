! adjoin: -reverse -head 'f(y)/(x)'
! says: 'friction'
subroutine f(x, y)
  use friction, only: drag
  real :: x, y
  y = drag(x) ! error: 'drag'
end subroutine
