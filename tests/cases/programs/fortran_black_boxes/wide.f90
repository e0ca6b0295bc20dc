subroutine wide(n, x, y)
  integer n
  real(8) x(n), y, u(n), fixed(2), energy
  u = x
  fixed = 2
  call pair(fixed, u)
  y = energy(n, u)
  fixed = 3
  call pair(u, fixed)
  y = y*energy(n, u)
end subroutine
