! What the adjoint does to each argument depends on how it is listed and used.
program driver
  use expectations
  implicit none
  real(8) :: xb, y, yb, v(3), vb(3), u(2), ub(2), cb

  xb = 100; yb = 1
  call listed_twice_b(3d0, xb, y, yb)
  call expect_near([xb, yb], [106d0, 0d0], 'an input that is also an output')

  xb = 100; v = 0; vb = [1, 2, 3]
  call partly_written_b(3d0, xb, v, vb)
  call expect_near(xb, 12d0, 'an input')
  call expect_near(vb, [1d0, 0d0, 3d0], 'an output that is partly written')

  u = [2, 3]; ub = [1, 10]; cb = 100
  call updated_b(u, ub, 5d0, cb)
  call expect_near([ub, cb], [165d0, 110d0, 66d0], 'an updated argument')

  v = [1, 2, 3]; vb = [0, 0, 7]; yb = 1
  call any_length_b(2, v, vb, y, yb)
  call expect_near(vb, [2d0, 4d0, 7d0], 'an input of assumed size')
end program
