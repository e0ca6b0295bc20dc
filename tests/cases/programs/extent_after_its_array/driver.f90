program driver
  implicit none
  double precision :: a(2, 2), ab(2, 2), y, yb
  a = reshape([1, 2, 3, 4], [2, 2])
  ab = 0
  yb = 1
  call squares_b(2, a, ab, 2, y, yb)
  if (any(abs(ab - reshape([8, 4, 96, 72], [2, 2])) > 1d-12)) error stop 'wrong gradient'
end program
