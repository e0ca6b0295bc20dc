! One module and one derivative type serve both modes, and all that is listed has a derivative.
program driver
  use expectations
  use selection_diff
  use front_diff
  use model_diff, only: go_b
  implicit none
  type(state) :: s
  type(state_diff) :: t
  real(8) :: idle, idle_d, unused_b

  s = state(2, [1d0, 2d0], 3, 0, 0)
  gain = 2
  t = state_diff([1d0, 0d0], 5, 99)
  gain_d = 1; idle_d = 99
  call run_d(s, t, 1d0, 1d0, idle, idle_d)
  call expect_near([s%cost, t%cost, idle, idle_d], [30d0, 27d0, 3d0, 0d0], 'the tangent')

  t%cost = 1; idle_d = 1; unused_b = 99
  call go_b(s, t, 1d0, unused_b, idle, idle_d)
  call expect_near([t%x, t%spare, gain_b, unused_b], [12d0, 24d0, 0d0, 15d0, 0d0], 'the adjoint')
end program
