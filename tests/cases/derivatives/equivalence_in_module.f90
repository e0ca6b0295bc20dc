! A module overlays a matrix, a vector and a scalar, and a table that has initial values.
module overlays
  implicit none
  real(8) :: corner, matrix(2, 2), vector(4)
  equivalence (matrix, vector), (corner, vector(4))
  real(8) :: weights(4), second
  equivalence (second, weights(2))
  data weights /1, 2, 3, 4/
end module

subroutine top(x, y)
  use overlays
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  vector = x(5:8)*weights
  y = x(1:4)*matrix(2, 1)*corner*second
end subroutine
