! C's adjoint in Fortran is an external subroutine, which takes an array for each pointer.
program driver
  use expectations
  implicit none
  real(8) :: xb(4), energy(1), energyb(1)
  xb = 0; energyb = 1
  call spring_b([4], [1d0, 3d0, 2d0, 6d0], xb, energy, energyb)
  call expect_near(xb, [-4d0, 4d0, -24d0, 24d0], 'xb')
end program
