! A saved variable that is set outside the head makes the output replace its file. One that is not is copied.
program driver
  use expectations
  implicit none
  real(8) :: xb, y, yb
  call setup(5d0)
  yb = 1
  call model_b(2d0, xb, y, yb)
  call expect_near(xb, 60d0, 'xb')
end program
