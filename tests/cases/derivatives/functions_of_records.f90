! Functions return records with allocatable components, and polymorphic results, inside expressions.
module series
  implicit none
  type poly
    real(8), allocatable :: c(:)
  contains
    procedure, private :: plus, times
    generic :: operator(+) => plus
    generic :: operator(*) => times
    procedure :: at
  end type
contains
  pure type(poly) function plus(a, b)
    class(poly), intent(in) :: a, b
    allocate (plus%c(max(size(a%c), size(b%c))), source=0d0)
    plus%c(:size(a%c)) = a%c
    plus%c(:size(b%c)) = plus%c(:size(b%c)) + b%c
  end function
  pure function times(a, b) result(r)
    class(poly), intent(in) :: a, b
    type(poly) :: r
    integer :: i, k
    r%c = [(sum([(a%c(i)*b%c(k + 1 - i), i=max(1, k + 1 - size(b%c)), min(k, size(a%c)))]), k=1, size(a%c) + size(b%c) - 1)]
  end function
  elemental real(8) function at(p, t)
    class(poly), intent(in) :: p
    real(8), intent(in) :: t
    integer :: i
    at = 0
    do i = size(p%c), 1, -1
      at = at*t + p%c(i)
    end do
  end function
  function cloned(p) result(copy)
    class(poly), intent(in) :: p
    class(poly), allocatable :: copy
    allocate (copy, source=p)
    copy%c = sin(copy%c)
  end function
end module

subroutine top(x, y)
  use series
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(poly) :: p, q
  class(poly), allocatable :: r
  p = poly(x(1:2))
  q%c = x(3:5)
  p = p*q + p
  allocate (r, source=cloned(p))
  y = r%at(x(5:8)/2)*p%at(0.3d0)
end subroutine
