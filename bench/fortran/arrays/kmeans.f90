! The k-means cost. n = points, centres, dimensions.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(3), n(1)), x(n(3), n(2))
  real(8), intent(out) :: y
  integer :: i
  y = 0
  do i = 1, n(1)
    y = y + minval(sum((spread(p(:, i), 2, n(2)) - x)**2, dim=1))
  end do
end subroutine
