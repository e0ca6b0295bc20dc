! Nested and masked FORALLs over sections, whose masks and values read what they store.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(4, 4), b(4, 4), v(8)
  integer :: i, j
  i = 3
  v = x
  forall (i=1:4, j=1:4) a(i, j) = x(i)*sin(x(j + 4) + i)
  b = cos(a)
  forall (i=8:2:-2, v(i - 1) > 0.8d0)
    v(i - 1) = v(i)/4
    v(i) = v(9 - i)*v(i - 1)
  end forall
  forall (j=1:4)
    a(j, j) = a(5 - j, 5 - j)*x(j)
    forall (i=1:j, a(j, i) > 0) a(i, j) = a(j, i)*a(i, i)
  end forall
  forall (j=2:4) b(:j, j) = b(:j, j - 1)*a(j, :j)
  forall (j=1:3) a(:, j + 1) = a(1, j) + v(j)*a(2, 4 - j)
  forall (j=1:4)
    where (b(:, j) > 0.5d0) b(:, j) = b(:, j)**2*v(j)
  end forall
  y = sum(a*b, 1) + sum(b, 2)*v(i:i + 3) + v(5:8)
end subroutine top
