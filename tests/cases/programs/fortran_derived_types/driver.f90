! grid_diff has the active components, in order. point, all active, is its own derivative's type.
program driver
  use expectations
  use terrain_diff
  implicit none
  type(grid) :: mesh
  type(grid_diff) :: meshb
  type(point) :: windb
  real(8) :: j, jb

  mesh = grid('ridge', 2, [1d0, 2d0], [3d0, 4d0], point(5, 6))
  meshb = grid_diff([0d0, 0d0], point(0, 0))
  jb = 1
  call cost_b(mesh, meshb, point(7, 8), windb, j, jb)
  call expect_near(meshb%height, [42d0, 112d0], 'meshb%height')
  call expect_near([meshb%corner%x, meshb%corner%y], [96d0, 80d0], 'meshb%corner')
  call expect_near([windb%x, windb%y], [19d0, 60d0], 'windb')
end program
