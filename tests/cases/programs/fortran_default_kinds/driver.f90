! With -r8, default reals and their constants have eight bytes, in COMMON and in what the adjoint stores.
program driver
  use expectations
  implicit none
  real :: xb, y, yb
  yb = 1
  call grow_b(3, 7.1, xb, y, yb)
  call expect_near(xb, 8*0.71d0**7, 'xb')
end program
