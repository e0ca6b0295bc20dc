! A table is searched by bisection at points from an integer generator; also in the other language.
module tables
  implicit none
  type table
    integer :: n
    real(8) :: knot(6), height(6)
  end type
contains
  real(8) function uniform(seed)
    integer(8), intent(inout) :: seed
    seed = modulo(48271*seed, 2147483647_8)
    uniform = real(ieor(seed, shiftr(seed, 7)), 8)/2d0**31
  end function

  pure real(8) function interpolated(t, at) result(v)
    type(table), intent(in) :: t
    real(8), intent(in) :: at
    integer :: low, high, middle
    real(8) :: s
    low = 1; high = t%n
    do while (high - low > 1)
      middle = (low + high)/2
      if (t%knot(middle) > at) then
        high = middle
      else
        low = middle
      end if
    end do
    s = (at - t%knot(low))/(t%knot(high) - t%knot(low))
    v = t%height(low) + s*s*(3 - 2*s)*(t%height(high) - t%height(low))
  end function
end module

subroutine top(x, y)
  use tables
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(table) :: t
  integer(8) :: seed
  integer :: i, sample
  t%n = 6
  t%knot = [(i*x(7), i=0, 5)]
  t%height = x(1:6)
  seed = 12345
  y = 0
  do sample = 1, 12
    i = 1 + int(4*uniform(seed))
    y(i) = y(i) + interpolated(t, (3 + x(8))*x(7)*uniform(seed))**2
  end do
end subroutine
