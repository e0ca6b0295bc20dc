! An integrator rejects and resizes its steps in an endless DO; also in the other language.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: t, h, error, k1(4), k2(4)
  logical :: last
  y = x(1:4)
  t = 0
  h = 0.5d0
  stepping: do
    last = t + h >= 1
    if (last) h = 1 - t
    k1 = slope(y)
    k2 = slope(y + h*k1)
    error = h*norm2(k2 - k1)/2
    if (error > 0.03d0) then
      h = h/2
      cycle
    end if
    y = y + h*(k1 + k2)/2
    t = t + h
    if (last) exit stepping
    h = h*min(2d0, 0.9d0*sqrt(0.03d0/error))
  end do stepping
contains
  function slope(u)
    real(8), intent(in) :: u(4)
    real(8) :: slope(4)
    slope = x(5:8)*(cshift(u, 1) - u**2)
  end function
end subroutine
