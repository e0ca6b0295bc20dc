! The derivative of a COMMON block has its active members alone, in order.
program driver
  use expectations
  implicit none
  real(8) :: u(2), v, w, z, ub(2), wb, zb, ud(2), wd, zd
  integer :: k
  common /blk/ u, v, w, k // z
  common /blk_b/ ub, wb /blank_b/ zb
  common /blk_d/ ud, wd /blank_d/ zd

  u = [2, 3]; v = 5; k = 2; z = 7
  ud = [1, 0]; zd = 1
  call step_d
  call expect_near([w, z, wd, zd], [60d0, 420d0, 30d0, 270d0], 'the tangent')

  z = 7
  ub = 99; wb = 1; zb = 1
  call step_b
  call expect_near([ub, wb, zb], [240d0, 160d0, 0d0, 60d0], 'the adjoint')
end program
