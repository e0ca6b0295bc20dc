! The elastic energy of a mesh of triangles with scattered numbering. n = nodes, triangles. x = displacements.
! sizes: 400 800 200 390
! sizes: 400000 800000 200000 390000
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(2, n(1)), x(2, n(1))
  real(8), intent(out) :: y
  real(8) :: a(2), b(2), area, stretch
  integer :: t, corner(3)
  y = 0
  do t = 1, n(2)
    corner = 1 + mod([t, t + 17, t + 40], n(1))
    a = [1d0, 0d0] + 0.1d0*(x(:, corner(2)) - x(:, corner(1)))
    b = [0d0, 1d0] + 0.1d0*(x(:, corner(3)) - x(:, corner(1)))
    area = a(1)*b(2) - a(2)*b(1)
    stretch = dot_product(a, a) + dot_product(b, b)
    y = y + p(1, corner(1))*(stretch - 2 - 2*log(area)) + p(2, corner(1))*(area - 1)**2
  end do
end subroutine
