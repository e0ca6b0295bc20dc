! adjoin: -reverse -sweeps -head 'grow(y)/(x)'
subroutine grow(x, y) ! error: 'y' may be allocated in 'grow'
  real(8), intent(in) :: x(3)
  real(8), allocatable, intent(out) :: y(:)
  y = x**2
end subroutine
