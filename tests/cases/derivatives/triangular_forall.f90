! Nested FORALL with dependent bounds, a WHERE inside, a pure function, and an index that hides a variable.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(4, 4)
  integer :: i, j, order(4)
  i = 7
  order = [3, 1, 4, 2]
  forall (i=1:4, j=1:4) a(i, j) = kernel(x(i), x(4 + j))
  forall (i=1:3)
    forall (j=i + 1:4) a(i, j) = a(j, i)*a(i, j - 1)
    a(i + 1, i + 1) = a(i, i) + a(i, 4)
    where (a(:, i) > 0.7d0) a(:, i) = a(:, i)*a(:, i + 1)
  end forall
  forall (j=4:1:-1, a(j, j) > 0.9d0) a(order(j), :) = sqrt(a(j, :))
  y = a(:, 1)*a(:, 4)*x(i) + a(2, :)
contains
  pure function kernel(p, q)
    real(8), intent(in) :: p, q
    real(8) :: kernel
    kernel = exp(-(p - q)**2)
  end function
end subroutine
