program driver
  use expectations
  use model_diff
  implicit none
  interface
    function spread_out_jac(n, u, capacity, starts, columns, values) result(f)
      integer, intent(in) :: n, capacity
      real(8), intent(in) :: u(n)
      integer :: starts(*), columns(*)
      real(8) :: values(*), f(n - 1)
    end function
  end interface
  integer, parameter :: m = 5, n = 4
  type(state) :: s
  real(8) :: x(20), y(20), work(20), jacobian(m, m*n + n + m), wanted(m, m*n + n + m), square(20, 20), values(38)
  integer :: i, j, starts(20), columns(38)
  x = [(0.1d0*i, i=1, 20)]
  s%field = reshape(x + 1, [m, n])
  allocate (s%work(m))
  bias = x(6:10)
  call respond_jac(s, x(1:2*n:2), y(:m), jacobian)
  call expect(s%calls == 1, 'it counts one call')
  wanted = 0
  do i = 1, m
    wanted(i, i:m*n:m) = x(1:2*n:2)*bias(i)
    wanted(i, m*n + 1:m*n + n) = s%field(i, :)*bias(i)
    wanted(i, m*n + n + i) = y(i)/bias(i)
  end do
  call expect_near(jacobian, wanted, 'an entry of respond')

  call residual_jac(20, 20, x, y, work, square)
  do i = 1, 20
    call expect_near(square(i, :), [(merge(2*x(j)*i, 0d0, j == 1 + mod(i, 20)), j=1, 20)], 'one of residual')
  end do

  y(:19) = spread_out_jac(20, x, 38, starts, columns, values)
  call expect_near(y(:19), x(2:)*x(:19), 'a result')
  call expect(all(starts == [(2*i - 1, i=1, 20)]) .and. all(columns == [(i, i + 1, i=1, 19)]), 'the pattern is a band')
  call expect_near(values, [(x(i + 1), x(i), i=1, 19)], 'one of spread_out')
end program
