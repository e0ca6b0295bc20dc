! Files of both forms come before those that they use. A passive routine sets a copied module's variable.
program driver
  use expectations
  implicit none
  real(8) :: xb, y, yb
  yb = 1
  call run_b(2d0, xb, y, yb)
  call expect_near(xb, 27*6*2d0**5, 'xb')
end program
