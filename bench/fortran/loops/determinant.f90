! A determinant by recursive expansion in minors. n = order (below 32).
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(1)
  real(8), intent(in) :: p(*), x(*)
  real(8), intent(out) :: y
  real(8), external :: minor_of
  y = minor_of(n(1), x, 1, 0)
end subroutine

recursive function minor_of(order, a, row, used) result(total)
  implicit none
  integer, intent(in) :: order, row, used
  real(8), intent(in) :: a(order, order)
  real(8) :: total, parity
  integer :: col
  total = 1
  if (row > order) return
  total = 0
  parity = 1
  do col = 1, order
    if (btest(used, col - 1)) cycle
    total = total + parity*a(col, row)*minor_of(order, a, row + 1, ibset(used, col - 1))
    parity = -parity
  end do
end function
