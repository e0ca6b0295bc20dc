! adjoin: -tangent -head 'f(y)/(x)'
subroutine f(x, y)
  implicit none
  real(8) :: x, y
  y = x*gravity ! error: 'gravity'
  y = y + densty ! error: 'densty'
end subroutine
