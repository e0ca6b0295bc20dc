! Point vortices in a plane, by Euler steps. n = vortices, steps. p = strengths; x = places.
! sizes: 32 64 32 8
! sizes: 600 1200 600 8
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(n(1)), x(n(1), 2)
  real(8), intent(out) :: y
  real(8) :: east(n(1)), north(n(1)), u(n(1)), v(n(1)), dx, dy, swirl
  integer :: t, i, j
  east = x(:, 1)
  north = x(:, 2)
  do t = 1, n(2)
    do i = 1, n(1)
      u(i) = 0
      v(i) = 0
      do j = 1, n(1)
        dx = east(i) - east(j)
        dy = north(i) - north(j)
        swirl = p(j)/(dx**2 + dy**2 + 0.01d0)
        u(i) = u(i) - swirl*dy
        v(i) = v(i) + swirl*dx
      end do
    end do
    east = east + 0.02d0*u/n(1)
    north = north + 0.02d0*v/n(1)
  end do
  y = sum(east**4 + north**2)
end subroutine
