! A FINAL routine has an active effect, at DEALLOCATE and at the end of a scope; operators are bound to the type.
module accounts
  implicit none
  real(8) :: released
  type tank
    real(8) :: content = 0
  contains
    procedure :: mixed
    generic :: operator(.with.) => mixed
    final :: drain
  end type
contains
  real(8) function mixed(a, b)
    class(tank), intent(in) :: a, b
    mixed = a%content*b%content/(a%content + b%content)
  end function
  subroutine drain(t)
    type(tank), intent(inout) :: t
    released = sin(released) + t%content**2
  end subroutine
  real(8) function blend(p, q)
    real(8), intent(in) :: p, q
    type(tank) :: local
    type(tank), allocatable :: extra
    released = released/2
    allocate (extra)
    local%content = p
    extra%content = q
    blend = local .with. extra
    deallocate (extra)
    local%content = local%content*released
  end function
end module

subroutine top(x, y)
  use accounts
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer :: i
  released = 0
  do i = 1, 4
    y(i) = blend(x(i)/2, x(i + 4))
    y(i) = y(i)*released
  end do
end subroutine
