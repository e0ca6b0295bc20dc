! MATMUL of long, short, transposed and computed factors, into its own operand, a section and an allocatable.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(10, 3), b(3, 10), v(0:9), big(12, 12)
  real(8), allocatable :: c(:, :)
  complex(8) :: z(10), w(3)
  logical :: linked(2, 2)
  integer :: i, j
  forall (i=1:10, j=1:3) a(i, j) = sin(i*x(j) + x(j + 3))
  b = transpose(cos(a))*x(7)
  c = matmul(a, b)
  v = matmul(c, a(:, 2))/10
  v = matmul(c, v)/10 + matmul(v, c)/10
  big = 0
  big(2:11, 12:3:-1) = matmul(a*x(8), transpose(a))
  c = matmul(transpose(a), matmul(c, sin(a)))/10
  w = cmplx(x(1:3), x(4:6), 8)
  z = matmul(a, w)
  z%im = matmul(a, x(6:8))
  linked = reshape([.true., .false., .true., .false.], [2, 2])
  y(1) = dot_product(v, big(2:11, 5))
  y(2) = sum(c*transpose(c))/10 + size(c)*x(1)
  y(3) = aimag(dot_product(z(1:3), w)) + abs(sum(z))
  y(4) = count(matmul(linked, linked))*sum(matmul(x(1:3), b))/10
end subroutine top
