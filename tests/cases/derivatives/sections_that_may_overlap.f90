! Assignments that overlap through bounds in records, vector subscripts, pointers, associate names and callees.
module overlap_state
  implicit none
  type grid
    integer :: first = 2, last = 4
    real(8) :: u(0:5), v(0:5)
  end type grid
  real(8) :: shared(4)
contains
  elemental real(8) function blended(s)
    real(8), intent(in) :: s
    blended = s*shared(1) + shared(4)
  end function blended
end module overlap_state
subroutine top(x, y)
  use overlap_state
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(grid) :: g(2)
  real(8), target :: a(4, 4)
  real(8), pointer :: p(:, :)
  integer :: order(4), i, k
  do i = 1, 2
    g(i)%u = x(i:i + 5)
    g(i)%v = sin(g(i)%u)
  end do
  k = 2
  g(2)%u(g(1)%first:g(1)%last) = g(k)%u(g(1)%first - 1:g(1)%last - 1)*g(2)%v(g(1)%first:g(1)%last)
  g%v(3) = g(2:1:-1)%v(3)*g%u(4)
  a = reshape([g(2)%u, g(1)%v, x(1:4)], [4, 4])
  a(2:, :3) = a(:3, 2:)*x(8)
  a(:3, 2:) = a(2:, :3) + a(:3, :3)/2
  a(k, :) = a(:, k)*a(k, 1)
  p => a(4:1:-1, :)
  p(:, 1:2) = a(:, 1:2)*p(:, 3:4)
  order = [3, 1, 4, 2]
  order = order(order(4:1:-1))
  a(order, 3) = a(:, 3)*x(order + 4)
  associate (column => a(:, 4), corner => a(2:, 2:))
    column(2:) = column(3:1:-1)*corner(:, 1)
    k = 1
    corner(k, :2) = sqrt(1 + column(3:)**2)
  end associate
  shared = a(1, :)
  shared = blended(shared)
  y = tanh(shared/8) + sum(a, 2)/8
end subroutine top
