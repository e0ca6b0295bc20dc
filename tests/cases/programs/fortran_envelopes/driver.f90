program driver
  use expectations
  implicit none
  real(8) :: y, yb, ab, bb, spare

  yb = 1; call top_b(2d0, ab, 5d0, y, yb)
  call expect_near(ab, 13d0, 'the first head')
  yb = 1; call top_b0(2d0, 5d0, ab, y, yb)
  call expect_near(ab, 2d0, 'its repeat')
  yb = 1; call top_bk(2d0, 5d0, ab, y, yb)
  call expect_near(ab, 2d0, 'its tagged repeat')

  ! top has more use for what it passes as a and b, so their adjoints are added to. It has none for spare.
  ab = 99; bb = 10; yb = 1
  call scale_b(2d0, ab, 3d0, bb, y, yb, spare)
  call expect_near([ab, bb], [102d0, 12d0], 'a head that is also a callee')
  call scale_d(2d0, 1d0, 3d0, 1d0, y, yb, spare)
  call expect_near(yb, 5d0, 'its tangent')

  call product_d(2d0, 1d0, 3d0, y, yb)
  call expect_near(yb, 3d0, 'one kind of call')
  call product_d0(2d0, 3d0, 1d0, y, yb)
  call expect_near(yb, 2d0, 'the other')
end program
