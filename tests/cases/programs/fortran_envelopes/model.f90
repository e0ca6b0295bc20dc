subroutine top(x, k, y)
  real(8) :: x, k, y, s, t, spare
  integer :: i
  do i = 1, 2
    call scale(k, x, y, spare)
  end do
  call product(x, 3d0, s)
  call product(4d0, x, t)
  y = y + s + t + x
end subroutine

subroutine scale(a, b, y, spare)
  real(8) :: a, b, y, spare
  spare = a*b
  y = spare
end subroutine

subroutine product(a, b, y)
  real(8) :: a, b, y
  y = a*b
end subroutine
