subroutine top(x, k, y)
  real(8) :: x, k, y, s, t
  call scale(k, x, y)
  call product(x, 3d0, s)
  call product(4d0, x, t)
  y = y + s + t + x
end subroutine

subroutine scale(a, b, y)
  real(8) :: a, b, y
  y = a*b
end subroutine

subroutine product(a, b, y)
  real(8) :: a, b, y
  y = a*b
end subroutine
