program driver
  use expectations
  use things_back
  implicit none
  type(pair) :: p
  type(pair_back) :: adp
  real(8) :: y, ady, u, adu
  common /blk/ u /ad_blk/ adu

  call set_c(2d0)
  p = pair(3, 5); u = 7; ady = 1
  call ad_topx(p, adp, y, ady)
  call expect_near([adp%a, adu], [70d0, 30d0], 'the adjoint')
end program
