! A determinant by recursive expansion in minors, on ever narrower sections. n = order (below 32).
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(1)
  real(8), intent(in) :: p(*), x(n(1), n(1))
  real(8), intent(out) :: y
  y = minor_of(x, 0)
contains
  pure recursive function minor_of(a, used) result(total)
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: used
    real(8) :: total, parity
    integer :: k
    total = 1
    if (size(a, 2) == 0) return
    total = 0
    parity = 1
    do k = 1, size(a, 1)
      if (btest(used, k - 1)) cycle
      total = total + parity*a(k, 1)*minor_of(a(:, 2:), ibset(used, k - 1))
      parity = -parity
    end do
  end function
end subroutine
