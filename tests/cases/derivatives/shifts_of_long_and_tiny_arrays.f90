! Shifts whose interior gets a loop of its own, down to arrays shorter than their margins.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(12, 10), v(20)
  real(8), allocatable :: w(:)
  integer :: i, n
  v = [(sin(i*x(mod(i, 8) + 1)), i=1, 20)]
  a = spread(v(1:12), 2, 10)*spread(v(11:20), 1, 12)
  a = cshift(a, 1)*cshift(a, -2, 1) + cshift(a, 1, 2) - eoshift(a, 3, x(1)) + eoshift(a, -1)
  y = sum(reshape(a, [30, 4])**2, 1)/10
  do n = 1, 5
    w = x(1:n)
    w = cshift(w, 2)*eoshift(w, -1, x(8)) + cshift(w, -1)
    y(mod(n, 4) + 1) = y(mod(n, 4) + 1) + dot_product(w, v(:n))
  end do
end subroutine
