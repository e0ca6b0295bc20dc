! Shallow water on cells joined by a list of faces. n = cells, faces, steps. p = places the faces; x = depths.
! sizes: 1000 500 500 1000 5
! sizes: 300000 150000 150000 300000 5
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(2)), x(n(1))
  real(8), intent(out) :: y
  real(8), allocatable :: q(:, :), residual(:, :)
  integer, allocatable :: sides(:, :)
  real(8) :: flux(2)
  integer :: t, f
  allocate(q(2, n(1)), residual(2, n(1)), sides(2, n(2)))
  do f = 1, n(2)
    sides(1, f) = mod(f, n(1)) + 1
    sides(2, f) = mod(f + 1 + int(50*p(f)), n(1)) + 1
  end do
  q(1, :) = 2 + x
  q(2, :) = 0.1d0
  do t = 1, n(3)
    residual = 0
    do f = 1, n(2)
      call rusanov(q(:, sides(1, f)), q(:, sides(2, f)), flux)
      residual(:, sides(1, f)) = residual(:, sides(1, f)) + p(f)*flux
      residual(:, sides(2, f)) = residual(:, sides(2, f)) - p(f)*flux
    end do
    q = q - 0.002d0*residual
  end do
  y = sum(q**2)
contains
  pure subroutine rusanov(left, right, flux)
    real(8), intent(in) :: left(2), right(2)
    real(8), intent(out) :: flux(2)
    real(8) :: ul, ur, speed
    ul = left(2)/left(1)
    ur = right(2)/right(1)
    speed = max(abs(ul) + sqrt(9.81d0*left(1)), abs(ur) + sqrt(9.81d0*right(1)))
    flux(1) = left(2) + right(2)
    flux(2) = left(2)*ul + right(2)*ur + 4.905d0*(left(1)**2 + right(1)**2)
    flux = (flux - speed*(right - left))/2
  end subroutine
end subroutine
