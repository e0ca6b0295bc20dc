program driver
  use expectations
  use springs_diff
  use layers_diff
  implicit none
  real(8) :: x(2) = [2, 3], y(2), hessian(3, 3, 2), product(2), values(2)
  real(8), external :: cubes_hvp, cubes_hes
  integer :: starts(3), columns(2)
  type(layer) :: one
  real(8), allocatable :: outputs(:)
  real(8) :: curvature(2, 2, 2)

  call energy_hes(x, parameters(5, 1), y, hessian)
  call expect_near(y, [25d0, 36d0], 'y')
  call expect_near(hessian(:, :, 1), reshape([10d0, 0d0, 2d0, 0d0, 10d0, 4d0, 2d0, 4d0, 0d0], [3, 3]), 'the first')
  call expect_near(hessian(:, :, 2), reshape([18d0, 24d0, 0d0, 24d0, 8d0, 0d0, 0d0, 0d0, 0d0], [3, 3]), 'the second')
  call energy(x, parameters(5, 1), y)

  call expect_near(cubes_hvp(2, x, [1d0, -1d0], product), 35d0, 'the value')
  call expect_near(product, [12d0, -18d0], 'the product')
  call expect_near(cubes_hes(2, x, 2, starts, columns, values), 35d0, 'the value')
  call expect(all(starts == [1, 2, 3]) .and. all(columns == [1, 2]), 'the pattern is the diagonal')
  call expect_near(values, [12d0, 18d0], 'the entries')

  one%weights = [3d0]
  one%bias = 5
  allocate (one%scratch(1), outputs(1))
  call expect_near(activate_hes(one, outputs, curvature), 45d0, 'the total')
  call expect_near([curvature], [10d0, 6d0, 6d0, 0d0, 10d0, 6d0, 6d0, 0d0], 'the curvature')
  deallocate (one%weights, one%scratch, outputs)
end program driver
