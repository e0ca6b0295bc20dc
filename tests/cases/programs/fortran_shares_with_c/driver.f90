! Derivatives cross between the languages in a COMMON block and in a BIND(C) variable.
program driver
  use expectations
  implicit none
  real(8) :: xb(2), y, yb
  yb = 1
  call model_b([2d0, 3d0], xb, y, yb)
  call expect_near(xb, [12d0, 4d0], 'xb')
end program
