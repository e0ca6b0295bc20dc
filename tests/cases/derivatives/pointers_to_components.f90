! Pointers to one component of each element of an array, swapped, sectioned and passed on.
module component_cells
  implicit none
  type state
    integer :: visits = 0
    real(8) :: heat
  end type state
  type cell
    real(8) :: area = 2
    type(state) :: now
    real(8) :: salt
  end type cell
contains
  subroutine mix(v)
    real(8), intent(inout) :: v(4)
    v = v*v(4:1:-1)/2
  end subroutine mix
end module component_cells
subroutine top(x, y)
  use component_cells
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(cell), target :: cells(4)
  real(8), pointer :: p(:), q(:), spare(:), area(:)
  integer :: step, i
  cells%now%heat = x(1:4)
  cells%salt = x(5:8)
  p => cells%now%heat
  q => cells(4:1:-1)%salt
  area => cells%area
  do step = 1, 3
    do i = 1, 4
      p(i) = sin(p(i))*q(i) + q(1)/area(i)
    end do
    spare => p
    p => q
    q => spare
  end do
  call mix(p)
  call mix(q)
  y = cells%now%heat*cells%salt + p
end subroutine top
