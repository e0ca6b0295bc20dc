program driver
  use expectations
  implicit none
  real(8) :: x(2), xb(2), y, yb, step, whole(2, 2), part(3), partb(3), maybe, maybeb, own, u, handed, ub, handedb
  common /blk/ own, u, handed /blk_b/ ub, handedb

  x = [1, 2]; part = 3; maybe = 5
  xb = 0; yb = 1; partb = [1, 1, 0]; maybeb = 0
  call fill_b(2, x, xb, y, yb, step, whole, part, partb, maybe, maybeb)
  call expect_near([xb, partb, maybeb], [15d0, 15d0, 0d0, 0d0, 15d0, 9d0], 'the adjoint')

  part = 3
  call fill_d(2, x, [1d0, 0d0], y, yb, step, whole, part, maybe)
  call expect_near(yb, 15d0, 'the tangent')

  partb = 7
  call clear_b(part, partb)
  call expect_near(partb, [0d0, 7d0, 7d0], 'the adjoint of a constant')

  u = 2; yb = 1
  call outer_b(y, yb)
  call expect_near(ub, 24d0, 'the adjoint in COMMON')
end program
