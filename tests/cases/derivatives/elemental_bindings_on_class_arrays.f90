! Elemental bindings over polymorphic arrays, one of them strided, whose elements hold arrays.
module m
  implicit none
  type :: p
    real(8) :: m, v(0:1)
    real(8), allocatable :: z(:)
  contains
    procedure :: e => pe
    procedure :: kick
  end type
  type, extends(p) :: q
    real(8) :: c
  contains
    procedure :: e => qe
  end type
  interface assignment(=)
    module procedure fromreal
  end interface
contains
  elemental real(8) function pe(s, w)
    class(p), intent(in) :: s
    real(8), intent(in) :: w
    pe = s%m*sum(s%v**2)*w
  end function
  elemental real(8) function qe(s, w)
    class(q), intent(in) :: s
    real(8), intent(in) :: w
    qe = s%p%e(w) + s%c*w**2
  end function
  elemental subroutine kick(s, a)
    class(p), intent(inout) :: s
    real(8), value :: a
    a = a/s%m
    s%v = s%v + a; if (allocated(s%z)) s%z(2) = s%z(1)*a; if (allocated(s%z)) s%m = s%m + s%z(2)
  end subroutine
  elemental subroutine fromreal(s, a)
    type(p), intent(out) :: s
    real(8), intent(in) :: a
    s%m = a; s%z = [a, a]; s%v = [a**2, 1d0]
  end subroutine
  function total(a, w)
    class(p), intent(inout) :: a(:)
    real(8), intent(in) :: w(:)
    real(8) :: total
    call a%kick(w)
    total = sum(a%e(w))
    select type (a)
    type is (q)
      total = total*a(1)%c
    end select
  end function
end module
subroutine top(x, y)
  use m
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(p) :: a(3)
  type(q), target :: b(2)
  class(p), pointer :: r
  a = x(1:3)
  b(1) = q(m=x(4), v=x(5:6), c=x(7)); b(2) = q(m=x(8), v=x(1:2), c=x(3))
  y(1) = total(a, x(6:8))
  y(2) = total(b, x(1:2))
  r => b(2)
  y(3) = r%e(x(4))
  y(4) = total(a(1:3:2), y(1:2)/100)
end subroutine
