! An empty section may start outside its array, where no element can be named.
subroutine top(x, y)
  implicit none
  double precision :: x(8), y(4), v(8, 2)
  integer :: k
  v = spread(x, 2, 2)
  do k = 5, 9
    call relax(max(8 - k, 0), v(k + 1:8, 2), x(k - 4))
    call relax(k - 5, v(k - 5:2*k - 11, 1), x(8))
  end do
  y = v(1:4, 1)*v(5:8, 2)
end subroutine top

subroutine relax(n, a, c)
  implicit none
  integer :: n
  double precision :: a(n), c
  a = a + c*sin(a)
end subroutine relax
