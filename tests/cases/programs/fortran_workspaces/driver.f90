! An unlisted array of run-time size gets a derivative argument, which may hold anything; the others get none.
program driver
  use expectations
  implicit none
  real(8) :: xb(2), w(2), wb(2), any(4), anyb(4), fixed(2), s, y, yb

  wb = 99; anyb = 99; yb = 1
  call norm_b(2, [1d0, 2d0], xb, w, wb, any, anyb, fixed, s, y, yb)
  call expect_near(xb, [36d0, 12d0], 'xb')
end program
