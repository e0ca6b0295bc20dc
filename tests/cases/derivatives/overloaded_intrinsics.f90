! A number with an error bar overloads operators, a comparison and intrinsics, elementally.
! also to second order: p_d
module uncertain
  implicit none
  type measured
    real(8) :: value, variance = 0
  end type
  interface operator(+)
    procedure add
  end interface
  interface operator(-)
    procedure negate
  end interface
  interface operator(*)
    procedure times, scaled
  end interface
  interface operator(.gt.)
    procedure greater
  end interface
  interface sqrt
    procedure root
  end interface
  interface measured
    procedure from_samples
  end interface
  interface assignment(=)
    procedure to_real
  end interface
contains
  elemental type(measured) function add(a, b)
    type(measured), intent(in) :: a, b
    add = measured(a%value + b%value, a%variance + b%variance)
  end function
  elemental type(measured) function negate(a)
    type(measured), intent(in) :: a
    negate = a
    negate%value = -a%value
  end function
  elemental type(measured) function times(a, b)
    type(measured), intent(in) :: a, b
    times = measured(a%value*b%value, a%variance*b%value**2 + b%variance*a%value**2)
  end function
  elemental type(measured) function scaled(s, a)
    real(8), intent(in) :: s
    type(measured), intent(in) :: a
    scaled = measured(s)*a
  end function
  logical function greater(a, b)
    type(measured), intent(in) :: a, b
    greater = a%value > b%value
  end function
  elemental type(measured) function root(a)
    type(measured), intent(in) :: a
    root = measured(sqrt(a%value), a%variance/(4*a%value))
  end function
  type(measured) function from_samples(v)
    real(8), intent(in) :: v(:)
    from_samples%value = sum(v)/size(v)
    from_samples%variance = sum((v - from_samples%value)**2)
  end function
  elemental subroutine to_real(r, a)
    real(8), intent(out) :: r
    type(measured), intent(in) :: a
    r = a%value + a%variance
  end subroutine
end module

subroutine top(x, y)
  use uncertain
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(measured) :: m(2)
  m = [measured(x(1:3)), measured(x(4:6))]
  if (m(1) > m(2)) m = m(2:1:-1)
  y(1:2) = sqrt(m*m(1) + x(7)*m)
  m = -m + x(7:8)*m(2)
  y(3:4) = m*m
end subroutine
