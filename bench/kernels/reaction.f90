! Reaction and diffusion in a cube, in array style. n = side, steps. x = the first field.
! sizes: 0 4096 16 10
! sizes: 0 512000 80 10
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(*), x(n(1), n(1), n(1))
  real(8), intent(out) :: y
  real(8), allocatable :: u(:, :, :), rate(:, :, :)
  integer :: t, m
  m = n(1) - 1
  allocate(u(m + 1, m + 1, m + 1), rate(2:m, 2:m, 2:m))
  u = x
  do t = 1, n(2)
    rate = u(1:m - 1, 2:m, 2:m) + u(3:m + 1, 2:m, 2:m) + u(2:m, 1:m - 1, 2:m) + u(2:m, 3:m + 1, 2:m) &
           + u(2:m, 2:m, 1:m - 1) + u(2:m, 2:m, 3:m + 1) - 6*u(2:m, 2:m, 2:m) - exp(-u(2:m, 2:m, 2:m)**2)
    u(2:m, 2:m, 2:m) = u(2:m, 2:m, 2:m) + 0.1d0*rate
  end do
  y = sum(u**2)
end subroutine
