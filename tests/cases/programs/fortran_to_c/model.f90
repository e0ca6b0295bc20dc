subroutine trace(n, a, t)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n)
  real(8), intent(out) :: t
  real(8) :: squared(n, n)
  integer :: i
  squared = matmul(a, a)
  t = 0
  do i = 1, n
    t = t + squared(i, i)
  end do
end subroutine
