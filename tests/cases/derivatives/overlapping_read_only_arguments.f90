! Records, shifted sections and scalars are each given twice to be read, or are also read through a module.
module products
  implicit none
  type vector
    real(8) :: c(3)
  end type
  real(8) :: shared(4)
contains
  subroutine twist(a, b, s, t, c)
    type(vector), intent(in) :: a, b
    real(8), intent(in) :: s, t
    type(vector), intent(out) :: c
    c%c = s*a%c*cshift(b%c, 1) + sin(t)*b%c
  end subroutine
  real(8) function correlation(u, v)
    real(8), intent(in) :: u(:), v(:)
    integer :: i
    correlation = 0
    do i = 1, size(u)
      correlation = correlation + u(i)*cos(v(i))*shared(i)
    end do
  end function
end module

subroutine top(x, y)
  use products
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(vector) :: p, q
  integer :: lag
  p%c = x(1:3)
  call twist(p, p, p%c(2), p%c(2), q)
  shared = [q%c, x(4)]/2
  do lag = 0, 2
    y(lag + 1) = correlation(x(5:8 - lag), x(5 + lag:))
  end do
  y(4) = correlation(shared, shared(4:1:-1))
end subroutine
