! The adjoint reads and prints once, and remembers what it read. -inputlanguage overrides the file's name.
program driver
  use expectations
  implicit none
  real(8) :: u, ub
  u = 1; ub = 1
  call iterate_b(u, ub)
  call expect_near(ub, 48d0, 'ub')
end program
