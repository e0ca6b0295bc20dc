! Rows, reversed sections and components are given to explicit-shape, assumed-size and contiguous dummies.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type particle
    integer :: id
    real(8) :: position(2), charge
  end type
  type(particle) :: p(4)
  real(8) :: a(3, 4)
  external :: accumulate
  a(1, :) = x(1:4); a(2, :) = x(5:8); a(3, :) = x(3:6)
  p%charge = x(2:8:2)
  p%position(1) = x(1:7:2)
  p%position(2) = 0.5d0
  call accumulate(4, a(2, :), p%charge)
  call accumulate(4, p(4:1:-1)%position(1), a(1:3:2, 2:3))
  call accumulate(2, a(3, 1:2), x([7, 7]) + 1)
  call square(p%position(2), (a(2, :)))
  call square(a(1, :), p%position(1))
  y = a(1, :)*a(3, :) + p%position(2)
contains
  subroutine square(u, v)
    real(8), contiguous, intent(inout) :: u(:)
    real(8), contiguous, intent(in) :: v(:)
    u = u*v**2
  end subroutine
end subroutine

subroutine accumulate(n, u, w)
  implicit none
  integer :: n, i
  real(8) :: u(n), w(*)
  do i = 2, n
    u(i) = sin(u(i - 1)*w(i)) + u(i)*w(1)/2
  end do
end subroutine
