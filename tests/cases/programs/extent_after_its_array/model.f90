! The leading dimension comes after the array that it shapes, and the head overwrites that array.
subroutine squares(n, a, lda, y)
  implicit none
  integer, intent(in) :: n, lda
  double precision, intent(inout) :: a(lda, n)
  double precision, intent(out) :: y
  integer :: j
  y = 0
  do j = 1, n
    a(1, j) = a(1, j)*a(2, j)
    y = y + a(1, j)**2
  end do
end subroutine
