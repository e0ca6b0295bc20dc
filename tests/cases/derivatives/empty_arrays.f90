! Reductions, sections, constructors and arguments of size zero.
! also with repeated sweeps
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: lower(4, 4), none(0)
  integer :: i, j
  lower = 0
  do j = 1, 4
    lower(j, j) = sqrt(9 + x(j) - sum(lower(j, :j - 1)**2))
    lower(j + 1:, j) = (x(j + 5:) - matmul(lower(j + 1:, :j - 1), lower(j, :j - 1)))/lower(j, j)
    y(j) = product(lower(j, :j - 1))*max(maxval(x(:j - 1)), 0.1d0) + ends([none, (x(i)**2, i=2, j)])
  end do
  y(4) = y(4)*ends(none) + norm2(x(3:2)) + dot_product(x(9:), none)
contains
  real(8) function ends(v)
    real(8), intent(in) :: v(3:)
    ends = x(5)*lbound(v, 1)
    if (size(v) > 0) ends = v(3)*v(ubound(v, 1))
  end function
end subroutine
