module springs
  implicit none
  type parameters
    real(8) :: stiffness, rest
  end type parameters
  ! A local of the output is due this name too.
  type slot
    integer :: number
  end type slot
  integer, private :: calls = 0
contains
  subroutine energy(x, p, y)
    real(8), intent(in) :: x(:)
    type(parameters), intent(in) :: p
    real(8), intent(out) :: y(2)
    real(8), allocatable :: stretch(:), total
    integer :: i
    calls = calls + 1
    print '(a, i0)', 'call ', calls
    stretch = x - p%rest
    y(1) = p%stiffness*sum(stretch**2)
    do i = 1, 2
      total = 1
      if (x(i) > 0) total = x(1)*x(2)
      y(2) = total*total
      deallocate (total)
    end do
  end subroutine energy
end module springs
