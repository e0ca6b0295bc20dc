! The backward sweep has to know that a local was allocated, after the forward sweep has deallocated it.
module curves
  implicit none
  type curve
    real(8) :: slope
  contains
    procedure :: at
  end type
  type, extends(curve) :: nested
    class(curve), allocatable :: inner
  contains
    procedure :: at => nested_at
  end type
contains
  real(8) function at(self, t)
    class(curve), intent(in) :: self
    real(8), intent(in) :: t
    at = sin(self%slope*t)
  end function
  recursive real(8) function nested_at(self, t) result(height)
    class(nested), intent(in) :: self
    real(8), intent(in) :: t
    height = self%slope*self%inner%at(t)**2
  end function
end module

subroutine top(x, y)
  use curves
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  class(curve), allocatable :: shape
  type(nested) :: outer
  outer%slope = x(1)
  allocate (outer%inner, source=curve(x(2)))
  allocate (shape, source=outer)
  y = shape%at(x(3))*x(5:)
end subroutine
