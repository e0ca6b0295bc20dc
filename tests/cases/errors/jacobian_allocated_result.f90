! adjoin: -jacobian -head 'f(y)/(x)'
subroutine f(x, y)
  real(8), intent(in) :: x(3)
  real(8), allocatable, intent(out) :: y(:) ! error: the size of 'y' is needed on entry
  y = x**2
end subroutine f
