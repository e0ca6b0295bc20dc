! Fortran calls C through BIND(C), and by the old convention of a trailing underscore.
program driver
  use expectations
  implicit none
  real(8) :: xb(3), y, yb
  yb = 1
  call model_b([1d0, 2d0, 3d0], xb, y, yb)
  call expect_near(xb, [12d0, 96d0, 17d0], 'xb')
end program
