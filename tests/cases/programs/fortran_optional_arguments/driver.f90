! The derivative of an optional argument is optional, and is known by its keyword.
program driver
  use expectations
  use aero_diff
  implicit none
  real(8) :: f, fd, p, pd

  call drag_d(3d0, 1d0, f, fd)
  call expect_near([f, fd], [9d0, 6d0], 'with neither')
  call drag_d(3d0, 1d0, f, fd, 2d0, 10d0)
  call expect_near([f, fd], [18d0, 102d0], 'with the area')
  call drag_d(speed=3d0, speedd=1d0, force=f, forced=fd, power=p, powerd=pd)
  call expect_near([p, pd], [27d0, 27d0], 'with the power')
end program
