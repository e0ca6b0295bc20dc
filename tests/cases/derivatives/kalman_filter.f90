! A filter in matrix algebra, whose results overwrite its operands, with an inverse from a function.
module linear_algebra
  implicit none
contains
  pure function eye(n)
    integer, intent(in) :: n
    real(8) :: eye(n, n)
    integer :: i, j
    eye = reshape([((merge(1, 0, i == j), i=1, n), j=1, n)], shape(eye))
  end function
  pure function outer(a, b)
    real(8), intent(in) :: a(:), b(:)
    real(8) :: outer(size(a), size(b))
    outer = spread(a, 2, size(b))*spread(b, 1, size(a))
  end function
  function inverse(a)
    real(8), intent(in) :: a(:, :)
    real(8) :: inverse(size(a, 1), size(a, 1)), w(size(a, 1), 2*size(a, 1)), row(2*size(a, 1))
    integer :: k
    w = reshape([a, eye(size(a, 1))], shape(w))
    do k = 1, size(a, 1)
      row = w(k, :)/w(k, k)
      w = w - outer(w(:, k), row)
      w(k, :) = row
    end do
    inverse = w(:, size(a, 1) + 1:)
  end function
end module

subroutine top(x, y)
  use linear_algebra
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: f(:, :), p(:, :), gain(:, :)
  integer :: t
  f = eye(2) + 0.2d0*outer(x(1:2), [1d0, -1d0])
  p = x(3)*eye(2)
  y(1:2) = 0
  do t = 5, 7, 2
    y(1:2) = matmul(f, y(1:2))
    p = matmul(f, matmul(p, transpose(f)))
    gain = matmul(p, inverse(p + x(4)*eye(2)))
    y(1:2) = y(1:2) + matmul(gain, x(t:t + 1) - y(1:2))
    p = matmul(eye(2) - gain, p)
  end do
  y(3:4) = p(:, 1)
end subroutine
