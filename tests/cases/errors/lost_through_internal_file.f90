! adjoin: -reverse -head 'f(y)/(x)'
subroutine f(x, y)
  real(8) :: x, y
  character(30) :: text
  write (text, *) x*x
  read (text, *) y ! error: a derivative is lost
  y = y*x
end subroutine
