program driver
  use expectations
  implicit none
  double precision, parameter :: h = 1d-6
  double precision :: x = 0.1d0, xb = 0, y, yb = 1, above, below
  call model(3, x + h, above)
  call model(3, x - h, below)
  call model_b(3, x, xb, y, yb)
  call expect_near(xb, (above - below)/(2*h), 'xb', 1d-6)
end program driver
