! Defined elemental operators on arrays of records, under WHERE, MERGE and overlap.
module elemental_operators_on_records_types
  implicit none
  type vec
    real(8) :: c(3)
  end type
  interface operator(+)
    module procedure add
  end interface
  interface operator(*)
    module procedure sc
  end interface
  interface operator(.len.)
    module procedure ln
  end interface
contains
  elemental type(vec) function add(a, b)
    type(vec), intent(in) :: a, b
    add%c = a%c + b%c
  end function
  elemental type(vec) function sc(a, b)
    real(8), intent(in) :: a
    type(vec), intent(in) :: b
    sc = vec(a*b%c)
  end function
  elemental real(8) function ln(b)
    type(vec), intent(in) :: b
    ln = norm2(b%c)
  end function
end module
subroutine top(x, y)
  use elemental_operators_on_records_types
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(vec) :: p(3), q, r(2)
  integer :: i
  p = [(vec(x(i:i + 2)), i=1, 3)]
  q = vec([x(8), x(7), 1d0])
  p = p + q
  p(2:3) = 2d0*p(1:2) + p(2:3)
  where (p%c(1)>3) p = x(4)*p
  r = merge(p(1:2), p(2:3), x(1:2)>1)
  r = cshift(r, 1)
  y(1:3) = .len.p
  y(4) = sum(r(1)%c*r(2)%c)/10
end subroutine
