function spread_out(n, u) result(f)
  integer, intent(in) :: n
  real(8), intent(in) :: u(n)
  real(8) :: f(n - 1)
  f = u(2:)*u(:n - 1)
end function
