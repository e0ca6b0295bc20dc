program driver
  use diffsizes
  use expectations
  use model_diffv
  implicit none
  type(grid) :: field
  type(grid_diffv) :: fieldd
  real(8), target :: factor, factord(nbdirsmax)
  real(8) :: x(2), xd(nbdirsmax, 2), sd(nbdirsmax), t, td(nbdirsmax), v(2), vd(nbdirsmax, 2)

  x = [1, 2]
  factor = 1
  field%cells = [4d0, 5d0]
  field%factor => factor
  allocate (fieldd%cells(nbdirsmax, 2))
  fieldd%factor => factord
  sd = [1, 0, 0]
  factord = [1, 0, 0]
  xd = 0
  xd(2, 2) = 1
  fieldd%cells = 0
  fieldd%cells(3, 1) = 1
  weightd = 0
  weightd(3, 2) = 1
  call total_dv(1d0, sd, x, xd, field, fieldd, t, td, 3)
  call expect_near(t, 38d0, 'total')
  call expect_near(td, [76d0, 15d0, 12d0], 'totald')

  xd(1, :) = [1, 0]
  call scaled_dv(x, xd, v, vd, 2)
  call expect_near(v, [1d0, 2d0], 'scaled')
  call expect_near(vd(1, :), [2d0, 2d0], 'scaledd(1, :)')
  call expect_near(vd(2, :), [0d0, 1d0], 'scaledd(2, :)')
  deallocate (field%cells, fieldd%cells)
end program driver
