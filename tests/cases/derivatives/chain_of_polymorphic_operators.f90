! A chain of polymorphic operators that own each other, made by a factory and copied whole.
module m
  implicit none
  type, abstract :: op
  contains
    procedure(ap), deferred :: apply
    procedure :: twice
  end type
  abstract interface
    subroutine ap(self, v)
      import
      class(op), intent(inout) :: self
      real(8), intent(inout) :: v(:)
    end subroutine
  end interface
  type, extends(op) :: scale
    real(8), allocatable :: d(:)
  contains
    procedure :: apply => sa
  end type
  type, extends(op) :: chain
    class(op), allocatable :: first, second
  contains
    procedure :: apply => ca
  end type
  interface scale
    module procedure mk
  end interface
contains
  function mk(a, n)
    real(8), intent(in) :: a
    integer, intent(in) :: n
    type(scale) :: mk
    allocate(mk%d(n)); mk%d = a
  end function
  recursive subroutine twice(self, v)
    class(op), intent(inout) :: self
    real(8), intent(inout) :: v(:)
    call self%apply(v); call self%apply(v(size(v):1:-1))
  end subroutine
  subroutine sa(self, v)
    class(scale), intent(inout) :: self
    real(8), intent(inout) :: v(:)
    v = sin(v*self%d); self%d(1) = self%d(1) + v(2)
  end subroutine
  recursive subroutine ca(self, v)
    class(chain), intent(inout) :: self
    real(8), intent(inout) :: v(:)
    call self%first%apply(v); call self%second%twice(v)
  end subroutine
  function factory(k, a) result(o)
    integer, intent(in) :: k
    real(8), intent(in) :: a(:)
    class(op), allocatable :: o
    type(chain) :: c
    if (k == 1) then
      allocate(o, source=scale(a(1), 4))
    else
      allocate(c%first, source=scale(a(2), 4))
      allocate(c%second, source=scale(a(3), 4))
      allocate(o, source=c)
    end if
  end function
end module
subroutine top(x, y)
  use m
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  class(op), allocatable :: o
  integer :: k
  y = x(5:8)
  do k = 1, 2
    allocate(o, source=factory(k, x))
    call o%twice(y)
    deallocate(o)
  end do
end subroutine
