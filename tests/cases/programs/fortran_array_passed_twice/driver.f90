! A head that is also a callee is given overlapping inputs there, so that their adjoints overlap.
program driver
  use expectations
  implicit none
  real(8) :: x(20), xb(20), y(19), yb(19), ab(19), bb(19)
  integer :: i

  x = [(i, i=1, 20)]
  yb = 1
  call twice_b(x, xb, y, yb)
  call expect_near(xb, [x(2:)**2, 0d0] + [0d0, 2*x(:19)*x(2:)], 'xb')
  ab = 0; bb = 0; yb = 1
  call weigh_b(19, x, ab, x, bb, y, yb)
  call expect_near(ab + bb, 3*x(:19)**2, 'ab + bb')
end program
