program driver
  use expectations
  implicit none
  integer, parameter :: n = 3
  real(8), parameter :: x(n) = [0.3d0, 0.7d0, 1.1d0], v(n) = [1d0, -2d0, 0.5d0], h = 1d-6
  real(8) :: y, yd, yb, above, below, xb(n), xdv(2, n), xbv(2, n), ydv(2), ybv(2)
  logical :: is_strong
  common /settings/ is_strong

  is_strong = .true.
  call top(n, x + h*v, above)
  is_strong = .true.
  call top(n, x - h*v, below)
  is_strong = .true.
  call top_d(n, x, v, y, yd)
  call expect_near(yd, (above - below)/(2*h), 'the tangent', 1d-7)
  yb = 1
  is_strong = .true.
  call top_b(n, x, xb, y, yb)
  call expect_near(dot_product(xb, v), yd, 'the adjoint')

  call wide(n, x + h*v, above)
  call wide(n, x - h*v, below)
  xdv(1, :) = v
  xdv(2, :) = 2*v
  call wide_dv(n, x, xdv, y, ydv, 2)
  call expect_near(ydv, [1, 2]*(above - below)/(2*h), 'the tangents', 1d-7)
  ybv = [1, 2]
  call wide_bv(n, x, xbv, y, ybv, 2)
  call expect_near(matmul(xbv, v), ydv, 'the adjoints')
end program
