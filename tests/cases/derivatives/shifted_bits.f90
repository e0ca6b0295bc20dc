! Shifts of negative integers of three kinds, by every count up to their width, weigh the inputs.
! also in the other language
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer(2) :: small
  integer :: k, n
  integer(8) :: wide
  small = -12345_2
  k = -123456789
  wide = -1234567890123456789_8
  y = 0
  do n = 0, 32
    y(1) = y(1) + x(1)*mod(shiftl(k, n), 7) + x(2)*mod(shiftr(k, n), 7) + x(3)*mod(shifta(k, n), 7)
    y(2) = y(2) + x(4)*mod(ishft(k, 2*n - 32), 7) + x(5)*mod(ishft(small, int(n - 16, 2)), 7_2)
    y(3) = y(3) + x(6)*mod(ieor(shiftr(wide, 2*n), shiftl(wide, n)), 7_8) + x(7)*mod(shiftr(wide, 7), 5_8)
    y(4) = y(4) + x(8)*mod(ibits(k, n, min(31, 32 - n)), 7) + x(1)*ibits(small, 13, 3) + x(2)*mod(ishft(wide, -n), 7_8)
  end do
  y = y*x(1:4)/50
end subroutine top
