! Array-valued procedures behind components, dummies and a module's pointer, some of them absent.
module m
  implicit none
  abstract interface
    function rhs(t, u) result(d)
      real(8), intent(in) :: t, u(:)
      real(8) :: d(size(u))
    end function
  end interface
  type solver
    procedure(rhs), pointer, nopass :: f => null()
    real(8) :: h = 0.1d0
  contains
    procedure :: step
  end type
  procedure(rhs), pointer :: hook => null()
  real(8) :: k
contains
  subroutine step(s, u, post)
    class(solver), intent(in) :: s
    real(8), intent(inout) :: u(:)
    procedure(rhs), optional :: post
    u = u + s%h*s%f(0d0, u + 0.5d0*s%h*s%f(0d0, u))
    if (present(post)) u = post(s%h, u)
    if (associated(hook)) u = u + hook(1d0, u)
  end subroutine
  function decay(t, u) result(d)
    real(8), intent(in) :: t, u(:)
    real(8) :: d(size(u))
    d = -k*u**2 + t
  end function
  function rot(t, u) result(d)
    real(8), intent(in) :: t, u(:)
    real(8) :: d(size(u))
    d = cshift(u, 1)*cos(t)
  end function
  subroutine choose(p, i)
    procedure(rhs), pointer, intent(out) :: p
    integer, intent(in) :: i
    p => decay
    if (i == 2) p => rot
  end subroutine
end module
subroutine top(x, y)
  use m
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(solver) :: s(2)
  integer :: i
  y = x(1:4); k = x(5); hook => null()
  do i = 1, 2
    call choose(s(i)%f, i)
    s(i)%h = x(5+i)/4
  end do
  call s(1)%step(y)
  call s(2)%step(y, decay)
  hook => s(2)%f
  call s(1)%step(y(1:3:2), post=s(2)%f)
end subroutine
