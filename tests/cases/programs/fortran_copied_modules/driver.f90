! A copied procedure shares its saved variables with its derivative, and externals follow their modules.
program driver
  use expectations
  use tank_diff
  implicit none
  real(8) :: xb, vb(2), y, yb
  real(8), external :: twice_nodiff
  call drain(3d0, y)
  call expect_near(twice_nodiff(), 12d0, 'twice')
  yb = 1
  call drain_b(3d0, xb, y, yb)
  call expect_near(xb, 24d0, 'xb')
  yb = 1
  call drain_b([2d0, 3d0], vb, y, yb)
  call expect_near(vb, [21d0, 14d0], 'vb')
end program
