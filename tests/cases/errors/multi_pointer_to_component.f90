! adjoin: -multi -nbdirs 4 -head 'top(y)/(x)'
subroutine top(x, y)
  type cell
    real(8) :: heat, salt
  end type
  real(8), intent(in) :: x(4)
  real(8), intent(out) :: y(4)
  type(cell), target :: cells(4)
  real(8), pointer :: p(:)
  cells%heat = x
  cells%salt = x**2
  p => cells%salt
  if (x(1) > 0) p => cells%heat ! error: an array of one component
  y = sin(p)
end subroutine
