! The k-means cost. n = points, centres, dimensions.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(3), n(1)), x(n(3), n(2))
  real(8), intent(out) :: y
  real(8) :: closest, candidate
  integer :: i, j, k
  y = 0
  do i = 1, n(1)
    closest = huge(closest)
    do k = 1, n(2)
      candidate = 0
      do j = 1, n(3)
        candidate = candidate + (p(j, i) - x(j, k))**2
      end do
      if (candidate < closest) closest = candidate
    end do
    y = y + closest
  end do
end subroutine
