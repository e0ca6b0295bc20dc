! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -p
subroutine f(x, y)
  real(8) :: x, y
  y = x* ! error: expected
  y = y + 1
  y = sin(y ! error: expected
end subroutine

subroutine g(x)
  call h(x,, 1) ! error: expected
end subroutine
