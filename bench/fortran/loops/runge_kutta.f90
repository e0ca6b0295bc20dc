! Fourth-order Runge-Kutta on a chain u(i)' = x(i) u(i-1). n = equations, steps.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(n(1)), x(n(1))
  real(8), intent(out) :: y
  real(8), dimension(n(1)) :: u, trial, k1, k2, k3, k4
  real(8) :: h
  integer :: m, i, t
  m = n(1)
  h = 2d0/n(2)
  do i = 1, m
    u(i) = p(i)
  end do
  do t = 1, n(2)
    call slope(m, x, u, k1)
    do i = 1, m
      trial(i) = u(i) + 0.5d0*h*k1(i)
    end do
    call slope(m, x, trial, k2)
    do i = 1, m
      trial(i) = u(i) + 0.5d0*h*k2(i)
    end do
    call slope(m, x, trial, k3)
    do i = 1, m
      trial(i) = u(i) + h*k3(i)
    end do
    call slope(m, x, trial, k4)
    do i = 1, m
      u(i) = u(i) + h/6*(k1(i) + 2*k2(i) + 2*k3(i) + k4(i))
    end do
  end do
  y = 0
  do i = 1, m
    y = y + u(i)**2
  end do
end subroutine

subroutine slope(m, rate, u, out)
  implicit none
  integer, intent(in) :: m
  real(8), intent(in) :: rate(m), u(m)
  real(8), intent(out) :: out(m)
  integer :: i
  out(1) = rate(1)
  do i = 2, m
    out(i) = rate(i)*u(i - 1)
  end do
end subroutine
