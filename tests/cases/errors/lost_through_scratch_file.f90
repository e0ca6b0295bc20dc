! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -tangent -head 'f(y)/(x)'
subroutine f(x, y)
  real(8) :: x, y
  write (10, *) x*x
  rewind (10)
  read (10, *) y ! error: a derivative is lost
  y = y*x
end subroutine
