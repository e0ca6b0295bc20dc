! Ragged implied DOs, constructors that read their target, RESHAPE with PAD and ORDER, and shifts by vectors.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer, parameter :: extents(2) = [3, 4]
  real(8) :: a(3, 4), v(6), flat(12)
  real(8), allocatable :: ragged(:), kept(:)
  integer :: i, j, n
  n = 3
  i = 5
  ragged = [((x(i)*x(j), j=1, i), i=1, n), (x(1:i)**2, real(i, 8), i=n, 1, -2), [real(8) :: 1, 2]*x(8)]
  v = ragged(1:6)*x(i)
  v = [v(6), v(1:5)]*[0.5d0, 1.5d0, 0.25d0, 2d0, 1d0, 0.75d0]
  v(1:2) = [v(2), v(1)]
  a = reshape(v(1:5), extents, pad=x(7:8), order=[2, 1])
  a = cshift(a, [1, -2, 5], dim=2)*eoshift(a, [1, 0, -1, 4], boundary=x(1:4)) + cshift(a, -1, n - 1)
  flat = reshape(a, [12])
  a = a + reshape(transpose(a), [3, 4]) + spread(x(1:3), n - 1, 4) + eoshift(a, n - 2, dim=2)
  kept = pack(a, a > 2)
  kept = [kept, pack(x, .true.)]
  a = unpack(kept**2/10, a > 2, a)
  y = sum(a, 1)/4 + flat(2::3) + sum(ragged(7:))/size(ragged) + cshift(spread(x(2), 1, 4)*x(5:8), n)
end subroutine top
