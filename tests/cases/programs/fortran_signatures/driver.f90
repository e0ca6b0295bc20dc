! Each derivative follows its argument; a function's tangent returns the derivative, and its adjoint is a subroutine.
program driver
  use expectations
  implicit none
  real(8), external :: square_d
  integer, external :: sign_of_d
  real(8) :: x(2) = [2, 3], xb(2), y(2), yd(2), yb(2), value, slope, seed

  call scale_d(x, [1d0, 10d0], 2, 5d0, y, yd)
  call expect_near(y, [20d0, 45d0], 'y')
  call expect_near(yd, [20d0, 300d0], 'yd')
  xb = 99
  yb = [1, 10]
  call scale_b(x, xb, 2, 5d0, y, yb)
  call expect_near(xb, [20d0, 300d0], 'xb')
  call expect_near(yb, 0d0, 'yb')

  slope = square_d(3d0, 2d0, value)
  call expect_near([value, slope], [9d0, 12d0], 'the tangent of square')
  seed = 2
  call square_b(3d0, slope, seed)
  call expect_near(slope, 12d0, 'the adjoint of square')

  call expect(sign_of_d(-2d0, 1d0, value, slope) == -1, 'a passive result is returned')
  call expect_near([value, slope], [-8d0, 12d0], 'the tangent of sign_of')
  seed = 2
  call sign_of_b(-2d0, slope, value, seed)
  call expect_near(slope, 24d0, 'the adjoint of sign_of')
end program
