! Reductions along dimensions known only at run time, over long and empty arrays, with ties and optional masks.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(0:9, -1:10), cube(2, 3, 2), row(10), none(0)
  integer :: i, j, d, spot(2), ranks(5)
  a = reshape([((sin(x(mod(i + j + 8, 8) + 1)*(i + 1) + j), i=0, 9), j=-1, 10)], shape(a))
  cube = reshape([x, x(1:4)**2], shape(cube))
  row = sum(a**2, dim=2, mask=a > -0.7d0)
  y = row(1:4)/4
  do d = 1, 3
    y(1) = y(1) + sum(sum(cube, dim=d)**2)/50 + maxval(product(cube, d))/d + sum(maxloc(cube, d))*x(1)/10
  end do
  spot = maxloc(a, mask=a < 0.5d0)
  y(2) = y(2) + a(spot(1) - 1, spot(2) - 2)*spot(1) + minval(maxval(a, 2)) + sum(minval(cube, 2, cube > 0))
  ranks = [3, 7, 1, 7, 1]
  y(3) = y(3) + x(maxloc(ranks, 1))*x(minloc(ranks, 1, back=.true.)) + x(findloc(ranks, 7, 1, back=.true.))**2
  y(3) = y(3) + x(1 + findloc(ranks, 9, 1))*maxval(ranks)/7 + x(count(ranks > 2))*sum(count(cube > 1, dim=3))/9
  y(4) = y(4) + (sum(none) + product(none) + norm2(none) + maxloc(none, 1))*x(2) + norm2(0*x) + total(x)*total(x, x > 1)/30
  if (any(x > 0) .and. .not. all(x > 2) .and. all(any(cube > 0, dim=1))) y(4) = y(4)*x(3)
  if (maxval(none) < -1d300 .and. minval(ranks, ranks > 9) > 1000) y(4) = y(4) + x(5)**2
contains
  real(8) function total(v, mask)
    real(8), intent(in) :: v(:)
    logical, intent(in), optional :: mask(:)
    total = sum(v, mask=mask)
  end function total
end subroutine top
