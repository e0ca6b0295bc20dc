! Allocatables that change hands between trips, in a routine that has returned before they are replayed.
! also in many directions
module lattice
  implicit none
  type :: model
    real(8), allocatable :: level(:, :)
    character(8) :: name = 'lattice'
    integer :: count = 0
  end type
contains
  subroutine step(m, rate, scheme)
    type(model), intent(inout) :: m
    real(8), intent(in) :: rate(:)
    character(*), intent(in) :: scheme
    integer :: j
    m%count = m%count + 1
    do j = 1, size(m%level, 2)
      if (scheme == 'sine') m%level(:, j) = m%level(:, j) + 0.1d0*sin(m%level(:, 3 - j)*rate(1))
    end do
  end subroutine

  subroutine run(x, steps, scheme, y)
    real(8), intent(in) :: x(:)
    integer, intent(in) :: steps
    character(*), intent(in) :: scheme
    real(8), intent(out) :: y(:)
    type(model) :: m
    real(8), allocatable :: u(:), next(:)
    character(20) :: label
    integer :: t, digit
    m%level = reshape(x(1:6), [3, 2])
    u = x(7:8)
    do t = 1, steps ! explains: it gets checkpoints
      call step(m, u, scheme)
      write (label, '(i3)') t
      read (label, *) digit
      allocate (next(2 + mod(digit, 3)))
      next = cos(u(1))*m%level(1 + mod(m%count, 3), 1)
      next(2) = next(2)*u(size(u))
      call move_alloc(next, u)
    end do
    y = [u(1), u(2), m%level(2, 1)*m%level(3, 2), sum(m%level)]
  end subroutine
end module

subroutine top(x, y)
  use lattice
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  call run(x, merge(11, 12, x(1) < 9), 'sine', y)
end subroutine
