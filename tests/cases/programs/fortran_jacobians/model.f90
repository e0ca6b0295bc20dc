module model
  implicit none
  type state
    real(8), allocatable :: field(:, :), work(:)
    integer :: calls = 0
  end type
  real(8), allocatable :: bias(:)
contains
  subroutine respond(s, x, y)
    type(state), intent(inout) :: s
    real(8), intent(in) :: x(:)
    real(8), intent(out) :: y(:)
    s%calls = s%calls + 1
    s%work = matmul(s%field, x)
    y = s%work*bias
  end subroutine
end module
