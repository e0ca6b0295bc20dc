subroutine model(n, x, y)
  implicit none
  integer :: n
  double precision :: x, y, u(n)
  u = x
  y = 0
  call advance(n, u, x, y)
  y = y + u(1)*u(2)
end subroutine model
