! Bindings and guards on objects whose type is in sight, and an array function called through a component.
module m
  implicit none
  type :: p
    real(8) :: m
  contains
    procedure :: e => pe
  end type
  type, extends(p) :: q
    real(8) :: c
  contains
    procedure :: e => qe
  end type
  type, extends(p) :: s
    real(8) :: d
  contains
    procedure :: e => se
  end type
  abstract interface
    function mk(n, a, b)
      import
      integer, intent(in) :: n
      real(8), intent(in), optional :: a, b
      real(8) :: mk(n)
    end function
  end interface
  type h
    procedure(mk), pointer, nopass :: f
  end type
contains
  function ramp(n, a, b)
    integer, intent(in) :: n
    real(8), intent(in), optional :: a, b
    real(8) :: ramp(n)
    integer :: i
    ramp = [(i, i = 1, n)]
    if (present(a)) ramp = ramp*a
    if (present(b)) ramp = ramp + b
  end function
  real(8) function pe(o, w)
    class(p), intent(in) :: o
    real(8), intent(in) :: w
    pe = o%m*w
  end function
  real(8) function qe(o, w)
    class(q), intent(in) :: o
    real(8), intent(in) :: w
    qe = o%m*o%c*w**2
  end function
  real(8) function se(o, w)
    class(s), intent(in) :: o
    real(8), intent(in) :: w
    se = o%d*sin(w)
  end function
  real(8) function via(o, w)
    class(p), intent(in) :: o
    real(8), intent(in) :: w
    via = o%e(w)
    select type (o)
    class is (s)
      via = via*o%d
    end select
  end function
end module
subroutine top(x, y)
  use m
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(q), target :: b
  type(p) :: a
  class(p), pointer :: r
  type(h) :: hh
  integer :: i
  hh%f => ramp
  b = q(x(1), x(2)); a = p(x(3))
  r => b
  y = hh%f(4, b=2d0)*hh%f(4, b=x(8))
  do i = 1, 4
    y(i) = y(i) + r%e(x(i)) + via(b, x(i+1)) + via(a, x(i+2)) + via(s(x(7), x(8)), x(5))
  end do
end subroutine
