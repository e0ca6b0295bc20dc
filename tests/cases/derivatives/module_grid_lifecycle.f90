! Module arrays are allocated on first use and kept, or freed on each call; an initialised local is SAVEd.
module grid
  implicit none
  save
  integer, protected :: n = 0
  real(8), allocatable, protected :: spacing(:)
  real(8), allocatable, target :: state(:, :)
contains
  subroutine set_up(cells)
    integer, intent(in) :: cells
    integer :: i
    n = cells
    if (.not. allocated(spacing)) spacing = [(1 + 0.1d0*i, i=0, n)]
    allocate (state(0:n + 1, 2))
    state = 0
  end subroutine
end module

module stepping
  use grid, dx => spacing
  implicit none
contains
  subroutine step(k, restart)
    real(8), intent(in) :: k(:)
    logical, intent(in) :: restart
    integer :: now = 1
    real(8) :: memory = 0
    if (restart) then
      now = 1; memory = 0
    end if
    memory = memory/2 + state(2, now)
    state(1:n, 3 - now) = state(1:n, now) + 0.1d0*k*(state(2:, now) - state(:n - 1, now))*memory/dx(2:)
    now = 3 - now
  end subroutine
end module

subroutine top(x, y)
  use stepping
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer :: t
  call set_up(4)
  state(1:n, 1) = x(:4)
  do t = 1, 3
    call step(x(5:), t == 1)
  end do
  y = state(1:n, 2)
  deallocate (state)
end subroutine
