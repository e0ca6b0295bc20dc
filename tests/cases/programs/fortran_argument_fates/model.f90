subroutine listed_twice(x, y)
  real(8), intent(in) :: x
  real(8), intent(out) :: y
  y = x**2
end subroutine

subroutine partly_written(x, y)
  real(8), intent(in) :: x
  real(8), intent(inout) :: y(3)
  y(2) = x**2
end subroutine

subroutine updated(u, c)
  real(8), intent(inout) :: u(2)
  real(8), intent(in) :: c
  u = c*u*u(2:1:-1)
end subroutine

subroutine any_length(n, x, y)
  integer, intent(in) :: n
  real(8), intent(in) :: x(*)
  real(8), intent(out) :: y
  y = sum(x(:n)**2)
end subroutine
