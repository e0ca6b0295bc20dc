! A solver calls back into a module that uses it. What that module keeps private stays so.
program driver
  use expectations
  use growth_diff
  implicit none
  real(8) :: xb(2), y, yb, rate, grow
  rate = 2; grow = 3
  call model([rate, grow], y)
  call expect_near(y, 432d0, 'y')
  yb = 1
  call model_b([rate, grow], xb, y, yb)
  call expect_near(xb, [864d0, 432d0], 'xb')
end program
