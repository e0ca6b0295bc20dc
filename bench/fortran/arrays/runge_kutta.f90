! Fourth-order Runge-Kutta on a chain u(i)' = x(i) u(i-1). n = equations, steps.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(n(1)), x(n(1))
  real(8), intent(out) :: y
  real(8), dimension(n(1)) :: u, k1, k2, k3, k4
  real(8) :: h
  integer :: t
  h = 2d0/n(2)
  u = p
  do t = 1, n(2)
    k1 = slope(u)
    k2 = slope(u + 0.5d0*h*k1)
    k3 = slope(u + 0.5d0*h*k2)
    k4 = slope(u + h*k3)
    u = u + h/6*(k1 + 2*k2 + 2*k3 + k4)
  end do
  y = sum(u**2)
contains
  pure function slope(v)
    real(8), intent(in) :: v(:)
    real(8) :: slope(size(v))
    slope(1) = x(1)
    slope(2:) = x(2:)*v(:size(v) - 1)
  end function
end subroutine
