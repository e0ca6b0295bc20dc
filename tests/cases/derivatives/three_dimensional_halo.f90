! Arrays of rank 3 and 4 with halos, in a record with pointer aliases, as flow solvers keep their blocks.
module blocks
  implicit none
  integer, parameter :: wp = kind(0.d0), irho = 1, ie = 2
  type block_type
    integer :: nx = 2, ny = 2, nz = 1
    real(wp), pointer :: w(:, :, :, :) => null(), dw(:, :, :, :) => null()
  end type
  type(block_type), allocatable, target :: domains(:)
  real(wp), pointer, dimension(:, :, :, :) :: w, dw
  integer :: nx, ny, nz
contains
  subroutine set_pointers(n)
    integer, intent(in) :: n
    w => domains(n)%w; dw => domains(n)%dw
    nx = domains(n)%nx; ny = domains(n)%ny; nz = domains(n)%nz
  end subroutine
  subroutine residual
    integer :: i, j, k
    w(0, :, :, :) = w(nx, :, :, :)
    w(:, 0, :, :) = w(:, ny, :, :)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      dw(i, j, k, :) = w(i, j, k, :)*w(i - 1, j, k, irho) - w(i, j - 1, k, ie)**2
    end do; end do; end do
    w(1:, 1:, :, :) = w(1:, 1:, :, :) - 0.1_wp*dw
  end subroutine
end module

subroutine top(x, y)
  use blocks
  implicit none
  real(wp), intent(in) :: x(8)
  real(wp), intent(out) :: y(4)
  integer :: n
  allocate (domains(2))
  y = 1
  do n = 1, 2
    allocate (domains(n)%w(0:2, 0:2, 1, 2), domains(n)%dw(2, 2, 1, 2), source=0.0_wp)
    call set_pointers(n)
    w(1:, 1:, :, :) = reshape(x**n, [2, 2, 1, 2])
  end do
  do n = 1, 4
    call set_pointers(1 + mod(n, 2))
    call residual
    y = y*cos(reshape(sum(w(1:, 1:, 1, :), 3), [4])/2)
  end do
  do n = 1, 2
    deallocate (domains(n)%w, domains(n)%dw)
  end do
  deallocate (domains)
end subroutine
