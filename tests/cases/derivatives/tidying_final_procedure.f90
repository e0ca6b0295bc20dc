! A FINAL procedure that only tidies its own object, and DO CONCURRENT with steps and a mask.
module buffers
  implicit none
  type buffer
    real(8), allocatable :: cells(:, :)
    integer :: uses = 0
  contains
    final :: drop
  end type buffer
contains
  subroutine drop(self)
    type(buffer), intent(inout) :: self
    if (allocated(self%cells)) deallocate (self%cells)
    self%uses = 0
  end subroutine drop
end module buffers

subroutine top(x, y)
  use buffers
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(buffer) :: b
  integer :: i, j
  allocate (b%cells(4, 8))
  b%cells = 0
  i = 2
  do concurrent(i=4:1:-1, j=1:8:3, i /= j)
    if (i + j == 3) cycle
    b%cells(i, j) = x(i)*sin(x(j))
  end do
  y = sum(b%cells, 2)*x(i)
end subroutine top
