! unpack, pack of unknown length, reshape with pad and order, shifts by arrays, and searches of rank 3.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(3, 4), cube(2, 2, 2)
  real(8), allocatable :: large(:)
  integer :: at(3), k
  large = pack(x, x > 0.9d0)
  a = reshape(unpack(large**2, x > 0.9d0, sin(x)), [3, 4], pad=[x(1)*x(2), 0.5d0, x(3)], order=[2, 1])
  a = cshift(a, shift=[1, -1, 2], dim=2)*eoshift(a, [1, 0, -1, 2], boundary=x(5:8))
  cube = reshape(x, shape(cube))*spread(a(:2, :2), 2, 2)
  at = maxloc(cube, mask=cube < 3)
  k = findloc(x > 1.2d0, .true., dim=1, back=.true.)
  y = [minval(sum(cube, dim=3), dim=2), maxval(cube(:, at(2), :), 1)]
  if (k > 0) y(1) = y(1)*x(k)
  if (any(all(a > 0.3d0, dim=1))) y(2) = y(2)*sum(large)/max(size(large), 1)
  y(3:) = y(3:) + matmul(a(2:, :), x(1:7:2))/count(x > 0)
  y(4) = y(4) + sum(transpose(a)*spread(x(:3), 1, 4), mask=transpose(a) < 1)
end subroutine
